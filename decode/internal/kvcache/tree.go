// Package kvcache does the book-keeping of a key-value cache. It holds no tensors.
//
// A cell is one token after one particular prefix, so cells form a tree, and
// sequences that start alike share their first cells. Each cell's keys and
// values lie in one slot of a store that the caller keeps.
//
// Before a forward pass, [Tree.Arrange] moves the cells that the pass can see
// to the first slots. Attention then reads the front of the store in long runs,
// and what else the cache holds costs nothing.
package kvcache

import (
	"container/list"
	"math"
	"slices"
)

// A Cell is a token at the end of a path from the root.
type Cell struct {
	Token    int
	Position int
	Slot     int  // valid from Arrange until the next Arrange
	Computed bool // set by the caller once the slot holds the keys and values

	parent   *Cell
	children []*Cell
	recency  *list.Element
	mark     int
}

const noSlot = -1

// A Tree is the cells of a cache. The zero Tree is empty; a Tree must not be copied.
type Tree struct {
	root   Cell
	recent list.List // latest first, and a cell before its children, so the last is a leaf
	slots  []*Cell   // nil where free
	mark   int       // the cells that the latest walk has visited carry this number
}

// Len returns the number of cells.
func (t *Tree) Len() int { return t.recent.Len() }

// Insert adds the cells that a sequence lacks, and returns its last one. The
// sequence is not empty.
func (t *Tree) Insert(sequence []int) *Cell {
	c := &t.root
	var previous *list.Element
	for position, token := range sequence {
		c = t.child(c, token, position)
		if previous == nil {
			t.recent.MoveToFront(c.recency)
		} else {
			t.recent.MoveAfter(c.recency, previous)
		}
		previous = c.recency
	}
	return c
}

func (t *Tree) child(parent *Cell, token, position int) *Cell {
	for _, c := range parent.children {
		if c.Token == token {
			return c
		}
	}
	c := &Cell{Token: token, Position: position, Slot: noSlot, parent: parent}
	c.recency = t.recent.PushFront(c)
	parent.children = append(parent.children, c)
	return c
}

// Computed returns how many of a sequence's first tokens have computed cells.
func (t *Tree) Computed(sequence []int) int {
	c := &t.root
	for n, token := range sequence {
		i := slices.IndexFunc(c.children, func(child *Cell) bool { return child.Token == token })
		if i < 0 || !c.children[i].Computed {
			return n
		}
		c = c.children[i]
	}
	return len(sequence)
}

// Trim forgets the cells that were used longest ago, until at most limit are
// left. Sequences lose their ends first.
func (t *Tree) Trim(limit int) {
	for t.Len() > limit {
		c := t.recent.Remove(t.recent.Back()).(*Cell)
		c.parent.children = slices.DeleteFunc(c.parent.children, func(d *Cell) bool { return d == c })
		if c.Slot != noSlot {
			t.slots[c.Slot] = nil
		}
	}
}

// Pending returns the cells up to each of ends that are not computed, parents first.
func (t *Tree) Pending(ends []*Cell) []*Cell {
	return slices.DeleteFunc(t.paths(ends), func(c *Cell) bool { return c.Computed })
}

// paths returns the given cells and their ancestors, once each and parents first.
func (t *Tree) paths(cells []*Cell) []*Cell {
	t.mark++
	var all []*Cell
	for _, c := range cells {
		start := len(all)
		for ; c != &t.root && c.mark != t.mark; c = c.parent {
			c.mark = t.mark
			all = append(all, c)
		}
		slices.Reverse(all[start:])
	}
	return all
}

// A Layout says how to ready the store for a forward pass.
type Layout struct {
	Visible int    // the pass sees the slots below this
	Slots   int    // the store needs this many
	Swaps   []Swap // no slot is in two of them
}

// A Swap is two slots whose contents must change places.
type Swap struct{ Front, Back int }

// Arrange puts rows and their ancestors in the first slots. It adds slots only
// when all are taken, so there are never more than the tree has had cells.
func (t *Tree) Arrange(rows []*Cell) Layout {
	visible := t.paths(rows)
	n := len(visible)
	t.slots = append(t.slots, make([]*Cell, max(0, n-len(t.slots)))...)

	// A new cell first takes any free slot. Those at the front go first, so
	// that it seldom has to move.
	free := 0
	for _, c := range visible {
		if c.Slot == noSlot {
			free = t.freeSlot(free)
			t.place(c, free)
		}
	}

	var swaps []Swap
	front := 0
	for _, c := range visible {
		if c.Slot < n {
			continue
		}
		for t.slots[front] != nil && t.slots[front].mark == t.mark {
			front++
		}
		swaps = append(swaps, Swap{front, c.Slot})
		t.place(t.slots[front], c.Slot)
		t.place(c, front)
	}
	return Layout{Visible: n, Slots: len(t.slots), Swaps: swaps}
}

// freeSlot returns a free slot from start on, adding one if it must.
func (t *Tree) freeSlot(start int) int {
	if i := slices.Index(t.slots[start:], nil); i >= 0 {
		return start + i
	}
	t.slots = append(t.slots, nil)
	return len(t.slots) - 1
}

func (t *Tree) place(c *Cell, slot int) {
	t.slots[slot] = c
	if c != nil {
		c.Slot = slot
	}
}

// Mask returns, for each row and each of the visible slots, what to add to the
// attention score: 0 for the row's own cell and its ancestors, otherwise -Inf.
// Unless window is 0, a row sees only the last so many of those cells.
func Mask(rows []*Cell, visible, window int) []float32 {
	mask := slices.Repeat([]float32{float32(math.Inf(-1))}, len(rows)*visible)
	for i, row := range rows {
		for c := row; c.parent != nil && (window == 0 || row.Position-c.Position < window); c = c.parent {
			mask[i*visible+c.Slot] = 0
		}
	}
	return mask
}

// Fit returns how many of the first sequences are sure to fit in limit cells
// together. It is at least one.
func Fit(sequences [][]int, limit int) int {
	cells := len(sequences[0])
	for i := 1; i < len(sequences); i++ {
		cells += len(sequences[i]) - Shared(sequences[i-1], sequences[i])
		if cells > limit {
			return i
		}
	}
	return len(sequences)
}

// Shared returns how many of their first tokens two sequences have in common.
func Shared(a, b []int) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
