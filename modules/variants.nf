include { options } from './shell'

process VARIANTS {
    label 'streaming'

    input:
    path vcf, stageAs: 'variants/*'
    path model, stageAs: 'model/*'
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')
    val args

    output:
    path 'variants.tsv*'

    script:
    """
    m6a-variants ${options(vcf: vcf, genome: genome, annotation: annotation, aliases: aliases, model: model)} \\
        ${args} --threads ${task.cpus} --output variants.tsv
    """

    stub:
    """
    touch variants.tsv
    """
}
