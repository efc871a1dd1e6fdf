include { options } from './shell'

process EVALUATE {
    label 'whole_table'

    input:
    tuple val(names), path(predictions)
    val args

    output:
    path 'evaluation'

    script:
    """
    m6a-evaluate ${options(predictions: predictions, names: names)} ${args} --outdir evaluation
    """

    stub:
    """
    mkdir evaluation
    touch evaluation/metrics.json
    """
}
