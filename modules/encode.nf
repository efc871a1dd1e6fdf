include { options } from './shell'

process ENCODE {
    label 'streaming'

    input:
    path candidates
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')

    output:
    path 'sequence.parquet'

    script:
    """
    m6a-encode ${options(genome: genome, fasta: fasta, annotation: annotation, aliases: aliases)} \\
        --candidates ${candidates} --threads ${task.cpus} --output sequence.parquet
    """

    stub:
    """
    touch sequence.parquet
    """
}
