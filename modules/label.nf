include { options } from './shell'

process LABEL {
    label 'whole_table'

    input:
    path candidates
    tuple path(sites), path(site_files, stageAs: 'sites?/*')
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')
    val args

    output:
    path 'labelled.tsv.gz'

    script:
    """
    m6a-label ${options(candidates: candidates, sites: sites, genome: genome, fasta: fasta, aliases: aliases)} \\
        ${args} --output labelled.tsv.gz
    """

    stub:
    """
    touch labelled.tsv.gz
    """
}
