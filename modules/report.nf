include { options } from './shell'

process REPORT {
    label 'whole_table'

    input:
    path predictions
    path summary
    path annotation, stageAs: 'genes/*'
    path aliases, stageAs: 'aliases/*'
    val args

    output:
    path 'report'

    script:
    """
    m6a-report ${options(predictions: predictions, summary: summary, annotation: annotation, aliases: aliases)} \\
        ${args} --outdir report
    """

    stub:
    """
    mkdir report
    touch report/index.html
    """
}
