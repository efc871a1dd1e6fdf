include { options } from './shell'

process PREDICT {
    tag "${name}"
    label 'streaming'

    input:
    tuple val(name), val(chunk), val(summary)
    path model, stageAs: 'model/*'
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')
    tuple path(tracks), path(track_files, stageAs: 'tracks?/*')
    path regions, stageAs: 'regions/*'
    path features, stageAs: 'features?/*'
    val args

    output:
    path "${name}.tsv.gz", emit: table
    path "${name}.tsv.gz.{tbi,csi}", emit: index, optional: true
    path 'run.json', emit: summary, optional: true

    script:
    """
    m6a-predict ${options(genome: genome, fasta: fasta, annotation: annotation, aliases: aliases)} \\
        ${options(features: features, model: model, tracks: tracks, regions: regions, summary: summary ? 'run.json' : null)} \\
        ${args} --chunk ${chunk} --threads ${task.cpus} --output ${name}.tsv.gz
    """

    stub:
    """
    touch ${name}.tsv.gz ${summary ? 'run.json' : ''}
    """
}
