include { options } from './shell'

process MERGE {
    input:
    path chunks

    output:
    path 'sites.tsv.gz', emit: table
    path 'sites.tsv.gz.{tbi,csi}', emit: index

    script:
    """
    m6a-merge ${options(chunks: chunks)} --output sites.tsv.gz
    """

    stub:
    """
    touch sites.tsv.gz sites.tsv.gz.tbi
    """
}
