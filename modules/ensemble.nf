include { options } from './shell'

process ENSEMBLE {
    label 'learning'

    input:
    path models
    path features

    output:
    tuple val('ensemble'), path('ensemble.m6a'), emit: model
    path 'ensemble.json', emit: summary

    script:
    """
    m6a-ensemble ${options(model: models, features: features)} \\
        --genes lncRNA --threads ${task.cpus} --output ensemble.m6a --summary ensemble.json
    """

    stub:
    """
    touch ensemble.m6a ensemble.json
    """
}
