// Finding every file that a task reads, so that Nextflow stages it and no shared disk is needed.

// Why a file cannot be an input, or null.
def faultOf(path) {
    if (!path.exists() || path.isDirectory()) {
        return "${path.toUriString()}: no such file"
    }
    // Nextflow's staging script would read these as shell syntax.
    if (path.toString().find(/\$[^( ]|[\n\t]/)) {
        return "${path.toUriString()}: Nextflow cannot stage a path with a \$variable, a tab or a line break"
    }
    return null
}

def checkedFile(where, path) {
    if (faultOf(path)) {
        error("${where}: ${faultOf(path)}")
    }
    return path
}

// The file of exactly this name or, where several are allowed, those that match it as a pattern.
def inputFiles(where, text, multiple) {
    def path = file(text, glob: false)
    def matches = multiple && !path.exists() ? files(text).findAll { match -> match.exists() }.sort() : []
    return (matches ?: [path]).collect { match -> checkedFile(where, match) }
}

// An optional input of a process.
def orNothing(path) {
    return path == null ? [] : path
}

def referenceOf(settings) {
    def sequences = settings.genome == null ? settings.fasta : settings.genome
    def beside = sequences == null ? [] : ['fai', 'gzi'].collect { kind -> sequences.resolveSibling("${sequences.name}.${kind}") }
    // A copy of a stale index would look fresh.
    def index = beside.findAll { path -> path.exists() && path.lastModified() >= sequences.lastModified() }
    return [settings.genome, settings.fasta, index, settings.annotation, settings.aliases].collect { path -> orNothing(path) }
}

// A packaged preset's name, or a user's file.
def presetOf(settings) {
    def path = settings.preset ? file(settings.preset, glob: false) : null
    return path != null && path.isFile() ? [[], checkedFile('--preset', path)] : [settings.preset ?: [], []]
}
