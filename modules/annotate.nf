include { options } from './shell'

process ANNOTATE {
    label 'streaming'

    input:
    path candidates
    tuple path(genome, stageAs: 'genome/*'), path(fasta, stageAs: 'genome/*'), path(index, stageAs: 'genome/*'), path(annotation, stageAs: 'genes/*'), path(aliases, stageAs: 'aliases/*')
    tuple path(tracks), path(track_files, stageAs: 'tracks?/*')
    tuple val(preset_name), path(preset_file, stageAs: 'preset/*')
    val save_structure
    val args

    output:
    path 'genomic.parquet', emit: table
    path 'structure.parquet', emit: structure, optional: true

    script:
    """
    m6a-annotate ${options(genome: genome, fasta: fasta, annotation: annotation, aliases: aliases)} \\
        ${options(tracks: tracks, preset: preset_name ?: preset_file, save_structure: save_structure ? 'structure.parquet' : null)} \\
        ${args} --candidates ${candidates} --threads ${task.cpus} --output genomic.parquet
    """

    stub:
    """
    touch genomic.parquet
    """
}
