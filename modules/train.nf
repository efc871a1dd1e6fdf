include { options } from './shell'

process TRAIN {
    tag "${genes}"
    label 'learning'

    input:
    tuple val(genes), val(preset_name), path(preset_file, stageAs: 'preset/*')
    path features
    val args

    output:
    tuple val(genes), path("${genes}.m6a"), emit: model
    path "${genes}.json", emit: summary

    script:
    """
    m6a-train ${options(features: features, preset: preset_name ?: preset_file, genes: genes)} \\
        ${args} --threads ${task.cpus} --output ${genes}.m6a --summary ${genes}.json
    """

    stub:
    """
    touch ${genes}.m6a ${genes}.json
    """
}
