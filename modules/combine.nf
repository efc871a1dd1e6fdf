include { options } from './shell'

process COMBINE {
    input:
    path parts, stageAs: 'part?/*'

    output:
    path 'study'

    script:
    """
    m6a-study ${options(combine: parts)} --outdir study
    """

    stub:
    """
    mkdir study
    touch study/study.html
    """
}
