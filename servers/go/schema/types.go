// Package schema holds the types of one workload. Its build replaces types.go and message.go
// with generated code.
package schema

// Frame is the type of a frame's value.
type Frame = any

// Typed says that no part of a Frame is left as `any`.
const Typed = false
