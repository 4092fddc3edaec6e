package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"bd-explore/installer"
	"bd-explore/query/filter"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"One of ${enum}."`
}

func (c *completionCmd) Run(_ context.Context, a *app) error {
	script, row := shellSyntax(c.Shell)
	var rows []string
	for _, m := range menus(a.parser(subcommands()...).Model.Node) {
		rows = append(rows, fmt.Sprintf(row, m.key, strings.Join(m.words, " ")))
	}
	_, err := io.WriteString(a.stdout, strings.NewReplacer("@MENUS@", strings.Join(rows, "\n"), "@DEFAULT@", defaultCommand).Replace(script))
	return err
}

// A menu is what may follow a command ("install") or one of its flags
// ("install --location"). The key "-" is the start of the line. A flag's menu
// without words asks for a file name. Keys and words hold nothing that any
// shell would have to escape, so the scripts share this one table.
type menu struct {
	key   string
	words []string
}

func menus(root *kong.Node) []menu {
	var all []menu
	first := append(commandFlags(), "--version")
	for _, cmd := range root.Children {
		flags, valueMenus := flagMenus(cmd)
		all = append(all, menu{cmd.Name, slices.Concat(operands(cmd), flags)})
		all = append(all, valueMenus...)
		first = append(first, cmd.Name)
		if cmd.Name == defaultCommand {
			first = append(first, flags...)
		}
	}
	return append(all, menu{"-", first})
}

// flagMenus returns the flags of cmd and its subcommands, and a menu for each that takes a value.
func flagMenus(cmd *kong.Node) (flags []string, valueMenus []menu) {
	all := slices.Concat(cmd.AllFlags(true)...)
	for _, sub := range shownChildren(cmd) {
		all = append(all, sub.Flags...)
	}
	for _, f := range all {
		long := "--" + f.Name
		if f.Hidden || slices.Contains(flags, long) {
			continue
		}
		flags = append(flags, long)
		if f.IsBool() {
			continue
		}
		valueMenus = append(valueMenus, menu{cmd.Name + " " + long, choices(f.Value)})
		if f.Short != 0 {
			valueMenus = append(valueMenus, menu{cmd.Name + " -" + string(f.Short), choices(f.Value)})
		}
	}
	return flags, valueMenus
}

func operands(cmd *kong.Node) []string {
	var words []string
	for _, sub := range shownChildren(cmd) {
		words = append(words, sub.Name)
	}
	for _, arg := range cmd.Positional {
		words = append(words, choices(arg)...)
	}
	return words
}

func shownChildren(cmd *kong.Node) []*kong.Node {
	return slices.DeleteFunc(slices.Clone(cmd.Children), func(sub *kong.Node) bool { return sub.Hidden })
}

func choices(v *kong.Value) []string {
	switch v.Name {
	case "target", "targets":
		return installer.Names()
	case "question", "filter":
		var names []string
		for _, declared := range filter.All() {
			names = append(names, declared.Name+":")
		}
		return names
	case "command":
		var names []string
		for _, cmd := range subcommands() {
			names = append(names, cmd.name)
		}
		return names
	case "at":
		return []string{"now", "all", "HEAD"}
	}
	return strings.FieldsFunc(v.Enum, func(r rune) bool { return r == ',' || r == ' ' })
}

// shellSyntax returns a shell's script and the format of one menu in it.
func shellSyntax(shell string) (script, row string) {
	switch shell {
	case "bash":
		return bashScript, "\t'%s') echo '%s' ;;"
	case "zsh":
		return zshScript, "\t\t'%s' '%s'"
	case "fish":
		return fishScript, "        case '%s'\n            echo '%s'"
	}
	return powershellScript, "        '%s' = '%s'"
}

// No associative array: macOS still ships bash 3.2.
const bashScript = `_bd_explore_menu() {
	case $1 in
@MENUS@
	*) return 1 ;;
	esac
}
_bd_explore() {
	local command=${COMP_WORDS[1]} words
	_bd_explore_menu "$command" >/dev/null || command=@DEFAULT@
	if ((COMP_CWORD == 1)); then
		words=$(_bd_explore_menu -)
	else
		words=$(_bd_explore_menu "$command $3" || _bd_explore_menu "$command")
	fi
	COMPREPLY=($(compgen -W "$words" -- "$2"))
	if [[ ${COMPREPLY[*]} == *: ]]; then compopt -o nospace 2>/dev/null || :; fi
}
complete -o default -F _bd_explore bd-explore
`

const zshScript = `#compdef bd-explore
_bd-explore() {
	local -A menus=(
@MENUS@
	)
	local key=$words[2]
	(( $+menus[$key] )) || key=@DEFAULT@
	local flag="$key $words[CURRENT-1]"
	(( $+menus[$flag] )) && key=$flag
	(( CURRENT == 2 )) && key=-
	local -a menu=(${=menus[$key]})
	(( $#menu )) || { _files; return }
	compadd -- ${menu:#*:}
	compadd -S '' -- ${(M)menu:#*:}
}
if [[ $funcstack[1] == _bd-explore ]]; then _bd-explore; else compdef _bd-explore bd-explore; fi
`

const fishScript = `function __bd_explore_menu
    switch $argv[1]
@MENUS@
        case '*'
            return 1
    end
end
function __bd_explore
    set -l line (commandline -opc)
    set -l words (__bd_explore_menu -)
    if set -q line[2]
        set -l command $line[2]
        __bd_explore_menu $command >/dev/null; or set command @DEFAULT@
        set words (__bd_explore_menu "$command $line[-1]"; or __bd_explore_menu $command)
    end
    if test -n "$words"
        string split ' ' -- $words
    else
        __fish_complete_path (commandline -ct)
    end
end
complete -c bd-explore -f -a '(__bd_explore)'
`

const powershellScript = `Register-ArgumentCompleter -Native -CommandName bd-explore -ScriptBlock {
    param($word, $ast, $cursor)
    $menus = @{
@MENUS@
    }
    $line = @($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    $key = '-'
    if ($line.Count -gt 1) {
        $key = if ($menus.ContainsKey($line[1])) { $line[1] } else { '@DEFAULT@' }
        if ($menus.ContainsKey("$key $($line[-1])")) { $key = "$key $($line[-1])" }
    }
    $menus[$key] -split ' ' | Where-Object { $_ -and $_.StartsWith($word) }
}
`
