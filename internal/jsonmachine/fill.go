package jsonmachine

type filler struct{}
