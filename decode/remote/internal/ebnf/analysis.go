package ebnf

import "slices"

// reachable lists the rules that root uses, itself first.
func reachable(root *Rule) []*Rule {
	rules, seen := []*Rule{root}, map[*Rule]bool{root: true}
	for i := 0; i < len(rules); i++ {
		for _, r := range usedIn(rules[i].Body) {
			if !seen[r] {
				seen[r], rules = true, append(rules, r)
			}
		}
	}
	return rules
}

func usedIn(e Expr) (rules []*Rule) {
	walk(e, func(e Expr) {
		if r, ok := e.(*Rule); ok {
			rules = append(rules, r)
		}
	})
	return rules
}

// components groups the rules that lead to each other, by Tarjan's algorithm. A group comes
// after those that it leads to.
func components(rules []*Rule, next func(*Rule) []*Rule) (groups [][]*Rule) {
	var stack []*Rule
	place := map[*Rule]int{} // on the stack, from 1
	const done = Unbounded
	var visit func(r *Rule) (lowest int)
	visit = func(r *Rule) int {
		if place[r] != 0 {
			return place[r]
		}
		stack = append(stack, r)
		own := len(stack)
		place[r] = own
		lowest := own
		for _, n := range next(r) {
			lowest = min(lowest, visit(n))
		}
		if lowest < own {
			return lowest
		}
		groups, stack = append(groups, slices.Clone(stack[own-1:])), stack[:own-1]
		for _, member := range groups[len(groups)-1] {
			place[member] = done
		}
		return done
	}
	for _, r := range rules {
		visit(r)
	}
	return groups
}

func isCycle(group []*Rule, next func(*Rule) []*Rule) bool {
	return len(group) > 1 || slices.Contains(next(group[0]), group[0])
}

func uses(r *Rule) []*Rule { return usedIn(r.Body) }

// A property is that of having some text, or of having the empty one.
type property struct {
	ofChars bool // whether a literal and a class have it
	rules   map[*Rule]bool
}

// findProperty finds the rules that have one. Each that is found sends its users back for another look.
func findProperty(rules []*Rule, ofChars bool) property {
	p, users := property{ofChars, map[*Rule]bool{}}, map[*Rule][]*Rule{}
	// A rule comes after those that it uses, so only one in a recursion needs a second look.
	queue, isQueued := slices.Concat(components(rules, uses)...), map[*Rule]bool{}
	for _, r := range rules {
		isQueued[r] = true
		for _, used := range uses(r) {
			users[used] = append(users[used], r)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		if isQueued[r] = false; p.rules[r] || !p.holds(r.Body) {
			continue
		}
		p.rules[r] = true
		for _, user := range users[r] {
			if !isQueued[user] {
				isQueued[user], queue = true, append(queue, user)
			}
		}
	}
	return p
}

func productive(rules []*Rule) property { return findProperty(rules, true) }
func nullable(rules []*Rule) property   { return findProperty(rules, false) }

func (p property) holds(e Expr) bool {
	switch e := e.(type) {
	case *Rule:
		return p.rules[e]
	case sequence:
		return !slices.ContainsFunc(e, func(part Expr) bool { return !p.holds(part) })
	case choice:
		return slices.ContainsFunc(e, p.holds)
	case repeat:
		return e.min == 0 || p.holds(e.part)
	}
	return p.ofChars
}

// prune takes out the rules that have no text, which an engine would follow into a dead end, and
// those that only name another or are empty.
func prune(root *Rule) {
	rules := reachable(root)
	hasText := productive(rules)
	for _, r := range rules {
		r.Body = rewrite(r.Body, func(e Expr) Expr {
			used, ok := e.(*Rule)
			if !ok {
				return e
			} else if !hasText.rules[used] {
				return Nothing
			}
			if used = used.target(); isEmpty(used.Body) {
				return Empty
			}
			return used
		})
	}
	root.Body = root.target().Body
}

// target skips the rules that only name another, from one that has a text.
func (r *Rule) target() *Rule {
	next, ok := r.Body.(*Rule)
	if !ok {
		return r
	}
	next = next.target()
	r.Body = next
	return next
}
