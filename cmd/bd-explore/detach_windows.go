package main

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps a child from the console and its signals.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
