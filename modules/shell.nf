// Command lines in which every value stays text.

def quoted(value) {
    return "'" + value.toString().replace("'", "'\\''") + "'"
}

// [min_probability: 0.5, explain: true, model: []] gives --min-probability='0.5' --explain
def options(values) {
    def words = values.collect { name, value ->
        def option = '--' + name.replace('_', '-')
        if (value instanceof List) {
            return value ? "${option} ${value.collect { one -> quoted(one) }.join(' ')}" : null
        }
        if (value instanceof Boolean) {
            return value ? option : null
        }
        return value == null ? null : "${option}=${quoted(value)}"
    }
    return words.findAll().join(' ')
}
