include { options } from './shell'

process SCORE {
    tag "${name}"
    label 'streaming'

    input:
    tuple val(name), path(model)
    path features

    output:
    tuple val(name), path("${name}.tsv.gz"), emit: table
    path "${name}.tsv.gz.{tbi,csi}", emit: index

    script:
    """
    m6a-predict ${options(features: features, model: model)} --threads ${task.cpus} --output ${name}.tsv.gz
    """

    stub:
    """
    touch ${name}.tsv.gz ${name}.tsv.gz.tbi
    """
}
