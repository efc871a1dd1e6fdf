include { SCAN } from '../modules/scan'
include { LABEL } from '../modules/label'
include { COUNT_SITES } from '../modules/count_sites'
include { ENCODE } from '../modules/encode'
include { ANNOTATE } from '../modules/annotate'
include { SELECT } from '../modules/select'
include { TRAIN } from '../modules/train'
include { ENSEMBLE } from '../modules/ensemble'
include { SCORE } from '../modules/score'
include { EVALUATE } from '../modules/evaluate'
include { presetOf ; referenceOf } from './support/files'

// One model for all genes, and one for each class that has the sites for it.
def classesToTrain(counts, minimum) {
    def rows = counts.readLines().collect { line -> line.tokenize() }
    def enough = ['mRNA', 'lncRNA'].findAll { genes ->
        rows.any { row -> row[0] == genes && row[1].toInteger() >= minimum && row[2].toInteger() > 1 }
    }
    if (enough.size() == 2) {
        return ['all'] + enough
    }
    def few = (['mRNA', 'lncRNA'] - enough).join(' and ')
    log.warn("Training one model for all genes and no ensemble: ${few} genes lack ${minimum} known training sites across two folds")
    return ['all']
}

workflow TRAIN_MODELS {
    take:
    settings
    ch_known
    ch_tracks

    main:
    def reference = referenceOf(settings)
    def preset = presetOf(settings)

    SCAN(reference, settings.args.scan)
    LABEL(SCAN.out, ch_known, reference, settings.args.label)
    ENCODE(LABEL.out, reference)
    ANNOTATE(LABEL.out, reference, ch_tracks, preset, settings.save_structure ?: false, settings.args.annotate)
    ch_features = ENCODE.out.concat(ANNOTATE.out.table).collect()

    ch_classes = settings.genes in ['mRNA', 'lncRNA']
        ? channel.of(settings.genes)
        : COUNT_SITES(LABEL.out).flatMap { counts -> classesToTrain(counts, settings.min_class_sites) }
    ch_recipes = ch_classes.map { genes -> [genes] + preset }
    if (settings.select) {
        ch_recipes = SELECT(ch_recipes, ch_features, settings.args.select)
            .map { genes, folder -> [genes, [], folder.resolve('preset.yaml')] }
    }
    TRAIN(ch_recipes, ch_features, settings.args.train)

    // As in LITHOPHONE, α is the share of the mRNA model.
    ch_pair = TRAIN.out.model
        .toList()
        .map { models -> models.collectEntries().subMap(['mRNA', 'lncRNA']).values().toList() }
        .filter { pair -> pair.size() == 2 }
    ENSEMBLE(ch_pair, ch_features)

    if (settings.test_fraction != 0) {
        SCORE(TRAIN.out.model.mix(ENSEMBLE.out.model), ch_features)
        ch_scored = SCORE.out.table.toSortedList { first, second -> first[0] <=> second[0] }
        EVALUATE(ch_scored.filter { scored -> scored as boolean }.map { scored -> scored.transpose() }, settings.args.evaluate)
    }
}
