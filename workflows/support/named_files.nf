include { LIST_FILES } from '../../modules/list_files'
include { checkedFile } from './files'

// The file that a samplesheet or tracks file names.
def namedFile(document, name) {
    if (name.startsWith('/') || name.contains('://')) {
        return checkedFile(document.name, file(name, glob: false))
    }
    if (name.startsWith('~/')) {
        return checkedFile(document.name, file(System.getProperty('user.home') + name.substring(1), glob: false))
    }
    def beside = document.resolveSibling(name)
    def linked = !beside.exists() && document.isLink()
    return checkedFile(document.name, linked ? document.toRealPath().resolveSibling(name) : beside)
}

// Emits the files that the documents name, with one new document that names them as tasks will see them.
workflow WITH_NAMED_FILES {
    take:
    kind
    documents

    main:
    ch_listed = channel.value([[], []])
    if (documents) {
        ch_listed = LIST_FILES(kind, documents, file("${projectDir}/modules/list_files.py")).map { rewritten, listing ->
            def named = new groovy.json.JsonSlurper().parseText(listing.text).collect { entry ->
                entry.name == null ? documents[entry.document] : namedFile(documents[entry.document], entry.name)
            }
            [rewritten, named]
        }
    }

    emit:
    ch_listed
}
