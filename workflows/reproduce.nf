include { STUDY } from '../modules/study'
include { COMBINE } from '../modules/combine'
include { orNothing ; referenceOf } from './support/files'

workflow REPRODUCE_STUDIES {
    take:
    settings
    ch_known
    ch_tracks

    main:
    ch_parts = channel.fromList(settings.parts)
    STUDY(ch_parts, ch_known, referenceOf(settings), orNothing(settings.mature_annotation), ch_tracks, settings.args.study)
    COMBINE(STUDY.out.collect(sort: { part -> part.parent.name }))
}
