include { LIST_FILES } from '../../modules/list_files'
include { faultOf } from './files'

// The file that a samplesheet or tracks file names.
def namedFile(document, name) {
    if (name.startsWith('/') || name.contains('://')) {
        return file(name, glob: false)
    }
    if (name.startsWith('~/')) {
        return file(System.getProperty('user.home') + name.substring(1), glob: false)
    }
    def beside = document.resolveSibling(name)
    def linked = !beside.exists() && document.isLink()
    return linked ? document.toRealPath().resolveSibling(name) : beside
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
                def document = documents[entry.document]
                def path = entry.name == null ? document : namedFile(document, entry.name)
                // Raised within a function, this message would be lost.
                faultOf(path) ? error("${document.name} names ${faultOf(path)}") : path
            }
            [rewritten, named]
        }
    }

    emit:
    ch_listed
}
