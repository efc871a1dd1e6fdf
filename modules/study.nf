include { options } from './shell'

process STUDY {
    tag "${part}"
    label 'learning'

    input:
    val part
    tuple path(sites), path(site_files, stageAs: 'sites?/*')
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')
    path mature_annotation, stageAs: 'mature_genes/*'
    tuple path(tracks), path(track_files, stageAs: 'tracks?/*')
    val args

    output:
    path "${part}/study.json"

    script:
    """
    m6a-study ${options(genome: genome, annotation: annotation, mature_annotation: mature_annotation, aliases: aliases)} \\
        ${options(sites: sites, tracks: tracks)} ${args} --parts ${part} --threads ${task.cpus} --outdir ${part}
    """

    stub:
    """
    mkdir ${part}
    touch ${part}/study.json
    """
}
