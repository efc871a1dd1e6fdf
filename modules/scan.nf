include { options } from './shell'

process SCAN {
    label 'streaming'

    input:
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')
    val args

    output:
    path 'candidates.tsv.gz'

    script:
    """
    m6a-scan ${options(genome: genome, fasta: fasta, annotation: annotation, aliases: aliases)} \\
        ${args} --threads ${task.cpus} --output candidates.tsv.gz
    """

    stub:
    """
    touch candidates.tsv.gz
    """
}
