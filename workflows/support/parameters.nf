// Checking, explaining and passing on the parameters that nextflow_schema.json declares.

include { options } from '../../modules/shell'
include { inputFiles } from './files'

def declaredParameters() {
    def schema = new groovy.json.JsonSlurper().parseText(file("${projectDir}/nextflow_schema.json").text)
    def groups = schema.allOf.collect { part -> schema['$defs'][part['$ref'].tokenize('/').last()] }
    return groups.collectEntries { group ->
        group.get('properties').collectEntries { name, rule ->
            def listed = rule.items ? rule.items + [multiple: true] : [:]
            [name, [group: group.title, workflows: group.workflows] + rule + listed]
        }
    }
}

// For each tool, the options that the user has set. For the others, the tool's own defaults hold.
def toolOptions(settings, declared) {
    def tools = declared.values().collectMany { rule -> rule.tools ?: [] }.unique()
    return tools.collectEntries { tool -> [tool, options(settings.findAll { name, _value -> tool in declared[name].tools }.sort())] }
}

// The parameters with their proper types, whether they came as text or not. Input files become paths.
def checkedSettings(given, stray) {
    def declared = declaredParameters()
    // Nextflow leaves a 'true' behind for some of its own flags.
    def word = stray.find { one -> one != 'true' }
    if (word) {
        error("'${word}' belongs to no parameter. Put patterns, and values with spaces, in quotes")
    }
    // Nextflow lists --two-words a second time, as twoWords.
    def unknown = given.keySet().findAll { name -> !declared.containsKey(name) }.max { name -> name.size() }
    if (unknown) {
        error("--${unknown} is not a parameter${suggestion(unknown, declared.keySet())} (see --help)")
    }
    def values = given.findAll { _name, value -> value != null }.collectEntries { name, value -> [name, typed(name, value, declared[name])] }
    def settings = declared.findAll { _name, rule -> rule.containsKey('default') }.collectEntries { name, rule -> [name, rule['default']] } + values
    if (!settings.help) {
        def misplaced = values.keySet().find { name -> !(settings.workflow in declared[name].workflows) }
        if (misplaced) {
            error("--${misplaced} belongs to --workflow ${declared[misplaced].workflows.join(' or ')}, not ${settings.workflow}")
        }
        checkInputs(settings)
        checkContainer(settings)
    }
    return settings + [args: toolOptions(settings, declared)]
}

def typed(name, value, rule) {
    if (value instanceof Map || (value instanceof List && !rule.multiple)) {
        error("--${name} takes one value")
    }
    if (rule.type != 'boolean' && (value instanceof Boolean || value in ['', []])) {
        error("--${name} needs a value")
    }
    def texts = [value].flatten().collect { one -> one.toString() }
    if (rule.format == 'file-path') {
        def paths = texts.collectMany { text -> inputFiles("--${name}", text, rule.multiple) }
        return rule.multiple ? paths : paths[0]
    }
    if (rule.multiple) {
        return texts.collectMany { text -> text.tokenize(', ') }.collect { text -> parsed(name, text, rule) }.unique()
    }
    return parsed(name, texts[0], rule)
}

def parsed(name, text, rule) {
    if (rule.type in ['integer', 'number']) {
        def whole = rule.type == 'integer'
        def number = (whole ? text.isBigInteger() : text.isBigDecimal()) ? text.toBigDecimal() : null
        if (number == null || number < rule.minimum || (rule.maximum != null && number > rule.maximum)) {
            def bounds = rule.maximum == null ? "of at least ${rule.minimum}" : "from ${rule.minimum} to ${rule.maximum}"
            error("--${name}: expected a ${whole ? 'whole ' : ''}number ${bounds}, not '${text}'")
        }
        return whole ? number.toBigInteger() : number
    }
    def choices = rule.type == 'boolean' ? ['true', 'false'] : rule['enum']
    if (choices) {
        def choice = choices.find { one -> one.equalsIgnoreCase(text) }
        if (!choice) {
            error("--${name}: expected one of ${choices.join(', ')}, not '${text}'")
        }
        return rule.type == 'boolean' ? choice.toBoolean() : choice
    }
    if (rule.pattern && !text.matches(rule.pattern)) {
        error("--${name}: '${text}' is not valid. ${rule.description}")
    }
    return text
}

def suggestion(word, names) {
    def nearest = names.toList().closest(word)
    return nearest ? "; did you mean --${nearest[0]}?" : ''
}

def checkInputs(settings) {
    def sources = ['genome', 'fasta', 'features'].findAll { name -> settings[name] != null }
    if (sources.size() > 1) {
        error("Give either --${sources[0]} or --${sources[1]}, not both")
    }
    if (!sources) {
        error("Give --genome with --annotation${settings.workflow == 'reproduce' ? '' : ', or --fasta'} (see --help)")
    }
    def needs = [genome: 'annotation', annotation: 'genome', vcf: 'genome', window: 'vcf', min_change: 'vcf']
    needs.each { name, needed ->
        if (settings[name] != null && settings[needed] == null) {
            error("--${name} needs --${needed}")
        }
    }
    if (settings.workflow != 'predict' && !settings.sites) {
        error("--workflow ${settings.workflow} needs --sites")
    }
}

def checkContainer(settings) {
    def cloud = workflow.profile.tokenize(',').intersect(['awsbatch', 'google'])
    if ((workflow.containerEngine || cloud) && !settings.container && !workflow.container) {
        error('This profile needs --container. Build an image with `make image` or `make sif`: see docs/containers.md')
    }
    if (settings.container && !workflow.containerEngine && workflow.profile == 'standard' && workflow.configFiles.size() == 1) {
        error('--container needs a profile that runs it, such as -profile docker or -profile apptainer')
    }
}

def helpText(chosen) {
    def shown = declaredParameters().findAll { _name, rule -> chosen in rule.workflows }
    def sections = shown.groupBy { _name, rule -> rule.group }.collect { title, rules ->
        def lines = rules.collect { name, rule ->
            "  ${usage(name, rule).padRight(30)} ${rule.description}${rule.containsKey('default') ? " (default: ${rule.multiple ? 'all' : rule['default']})" : ''}"
        }
        ([title] + lines).join('\n')
    }
    def example = "nextflow run m6aflow --workflow ${chosen} --genome genome.fa.gz --annotation genes.gtf.gz"
    return [
        "example:\n  ${example}${chosen == 'predict' ? '' : ' --sites samplesheet.csv'}",
        sections.join('\n\n'),
        "Defaults not shown are the tools' own: see m6a-predict --help, and so on.\n",
    ].join('\n\n')
}

def usage(name, rule) {
    def kinds = ['file-path': 'FILE', 'directory-path': 'DIR', integer: 'N', number: 'X', string: 'TEXT', 'boolean': '']
    def text = "--${name} ${rule['enum']?.join('|') ?: kinds[rule.format ?: rule.type]}${rule.multiple ? ' ...' : ''}"
    return text.size() > 30 ? text + '\n' + ' ' * 32 : text
}
