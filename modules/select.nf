include { options } from './shell'

process SELECT {
    tag "${genes}"
    label 'learning'

    input:
    tuple val(genes), val(preset_name), path(preset_file, stageAs: 'preset/*')
    path features
    val args

    output:
    tuple val(genes), path("${genes}")

    script:
    """
    m6a-select ${options(features: features, preset: preset_name ?: preset_file, genes: genes)} \\
        ${args} --threads ${task.cpus} --outdir ${genes}
    """

    stub:
    """
    mkdir ${genes}
    touch ${genes}/preset.yaml
    """
}
