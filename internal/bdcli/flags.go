package bdcli

// TakesValue reports whether name is a global flag of bd 0.22 to 1.3 that is no switch.
func TakesValue(name string) bool {
	switch name {
	case "-C", "--directory", "--db", "--database", "--actor", "--format",
		"--dolt-auto-commit", "--mem-profile", "--lock-timeout":
		return true
	}
	return false
}

// IsSwitch reports whether name is one of their global switches, apart from those that we have too.
func IsSwitch(name string) bool {
	switch name {
	case "-q", "--quiet", "-v", "--verbose", "--readonly", "--sandbox", "--global", "--no-color",
		"--cpu-profile", "--ignore-schema-skew", "--profile", "--no-daemon", "--no-db",
		"--no-auto-flush", "--no-auto-import", "--allow-stale":
		return true
	}
	return false
}

// ChoosesDatabase reports whether name is a global flag that sends bd to another database than its store's.
func ChoosesDatabase(name string) bool {
	return name == "--db" || name == "--database" || name == "--global"
}
