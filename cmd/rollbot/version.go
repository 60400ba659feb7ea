package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by packaging/build.
var version string

func describeBuild() string {
	name := version
	if build, ok := debug.ReadBuildInfo(); ok {
		// Go names a build from a checkout by its commit's tag, or its time and hash.
		name = cmp.Or(name, build.Main.Version)
	}
	return fmt.Sprintf("rollbot %s (%s, %s/%s)", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
