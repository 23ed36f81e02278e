# Fills in the man page's template from the program's own help, so that the two cannot differ.
#
# usage: awk -v aries=PROGRAM -f man-page.awk aries.1.in

# Puts what the program prints in lines[1...], and returns how many there are.
function ask(arguments, lines,    command, count, line) {
    command = aries " " arguments
    while ((command | getline line) > 0)
        lines[++count] = line
    if (close(command) != 0 || !count) {
        print command " failed" >"/dev/stderr"
        exit 1
    }
    return count
}

function roff(text) {
    gsub(/\\/, "\\(rs", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function item(line, width) {
    sub(/^ +/, "", line)
    match(line, /  +/)
    return ".TP" width "\n\\fB" roff(substr(line, 1, RSTART - 1)) "\\fR\n" roff(substr(line, RSTART + RLENGTH)) "\n"
}

# Indented lines are a list if all have two columns, and otherwise a table or an example, which is kept as it is.
function indented(lines, first, last,    i, columns, list, verbatim, is_list) {
    is_list = 1
    for (i = first; i <= last; i++) {
        is_list = is_list && split(lines[i], columns, /  +/) == 3
        list = list item(lines[i], " 22")
        verbatim = verbatim roff(lines[i]) "\n"
    }
    return is_list ? ".RS 2\n.PD 0\n" list ".PD\n.RE\n" : ".nf\n" verbatim ".fi\n"
}

function notes(lines, first, last,    i, end, text) {
    for (i = first; i <= last; i = end + 1) {
        for (end = i; lines[i] ~ /^ / && lines[end + 1] ~ /^ /; end++)
            continue
        text = text (lines[i] == "" ? ".PP\n" : lines[i] ~ /^ / ? indented(lines, i, end) : roff(lines[i]) "\n")
    }
    return text
}

# An option that is the same as an earlier command's is only named.
function options(lines, first, last,    i, text, repeated) {
    for (i = first; i <= last; i++) {
        if (!described[lines[i]]++)
            text = text item(lines[i], "")
        else if (match(lines[i], /--[^ ]+/))
            repeated = repeated (repeated ? ", " : "") "\\fB" roff(substr(lines[i], RSTART, RLENGTH)) "\\fR"
    }
    return text (repeated ? ".PP\nAs above: " repeated ".\n" : "")
}

function add_command(name,    lines, count, usage, first, end) {
    count = ask(name " --help", lines)
    usage = substr(lines[1], length("Usage: aries " name) + 1)
    synopsis = synopsis "\\fBaries " name "\\fR" roff(usage) "\n.br\n"
    for (first = 1; first <= count && lines[first - 1] != "Options:"; first++)
        continue
    for (end = first; end <= count && lines[end] != ""; end++)
        continue
    commands = commands ".SS aries " name roff(usage) "\n" roff(lines[2]) "\n" \
        options(lines, first, end - 1) notes(lines, end, count)
}

BEGIN {
    ask("--version", version)
    count = ask("--help", help)
    for (at = 1; at <= count && help[at - 1] != "Commands:"; at++)
        continue
    for (; help[at] != ""; at++) {
        split(help[at], words)
        add_command(words[1])
    }
    parts["@SYNOPSIS@"] = synopsis
    parts["@NOTES@"] = notes(help, at, count)
    parts["@COMMANDS@"] = commands
}

/^\.\\"/ { next }
$0 in parts { printf "%s", parts[$0]; next }
{ sub(/@VERSION@/, version[1]); print }
