include { PREDICT } from '../modules/predict'
include { MERGE } from '../modules/merge'
include { REPORT } from '../modules/report'
include { VARIANTS } from '../modules/variants'
include { orNothing ; referenceOf } from './support/files'

workflow PREDICT_SITES {
    take:
    settings
    ch_tracks

    main:
    def reference = referenceOf(settings)
    def model = orNothing(settings.model)
    // A table of features cannot be split. A single chunk is the result itself, and needs no merging.
    def count = settings.features ? 1 : settings.chunks ?: 1
    ch_chunks = channel
        .of(1..count)
        .map { number -> [count == 1 ? 'sites' : "chunk${number.toString().padLeft(4, '0')}", "${number}/${count}", number == 1] }

    PREDICT(ch_chunks, model, reference, ch_tracks, orNothing(settings.regions), orNothing(settings.features), settings.args.predict)
    ch_sites = PREDICT.out.table
    if (count > 1) {
        ch_sites = MERGE(ch_sites.collect(sort: { table -> table.name })).table
    }

    if (!settings.skip_report) {
        REPORT(ch_sites, PREDICT.out.summary, orNothing(settings.annotation), orNothing(settings.aliases), settings.args.report)
    }
    if (settings.vcf != null) {
        VARIANTS(settings.vcf, model, reference, settings.args.variants)
    }
}
