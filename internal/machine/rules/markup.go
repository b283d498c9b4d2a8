package rules

// A Markup is a text such as "<|start|>assistant<|channel|>", which is valid UTF-8. Wherever
// it holds the spelling of a special token, that token may stand for those bytes. A spelling
// counts if it neither starts nor ends with an ASCII letter or digit.
type Markup string

func (Markup) isExpr() {}
