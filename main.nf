#!/usr/bin/env nextflow

include { checkedSettings ; helpText } from './workflows/support/parameters'
include { WITH_NAMED_FILES as SITES ; WITH_NAMED_FILES as TRACKS } from './workflows/support/named_files'
include { PREDICT_SITES } from './workflows/predict'
include { TRAIN_MODELS } from './workflows/train'
include { REPRODUCE_STUDIES } from './workflows/reproduce'

workflow {
    def settings = checkedSettings(params, args)

    if (settings.help) {
        log.info(helpText(settings.workflow))
    }
    else {
        ch_known = SITES('sites', settings.sites ?: [])
        ch_tracks = TRACKS('tracks', settings.tracks == null ? [] : [settings.tracks])

        if (settings.workflow == 'predict') {
            PREDICT_SITES(settings, ch_tracks)
        }
        else if (settings.workflow == 'train') {
            TRAIN_MODELS(settings, ch_known, ch_tracks)
        }
        else {
            REPRODUCE_STUDIES(settings, ch_known, ch_tracks)
        }
    }
}
