include { quoted } from './shell'

process LIST_FILES {
    tag "${kind}"

    input:
    val kind
    path documents, stageAs: 'given?/*', arity: '1..*'
    path lister

    output:
    tuple path("named_${kind}"), path('files.json')

    script:
    """
    # The Python that the tools are installed in.
    PATH=\$(dirname "\$(readlink -f "\$(command -v m6a-label)")"):\$PATH
    python3 ${lister} ${kind} ${documents.collect { document -> quoted(document) }.join(' ')}
    """

    stub:
    """
    touch named_${kind}
    echo '[]' > files.json
    """
}
