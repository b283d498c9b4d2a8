package languages

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// A phrasebook lists the ways to write each kind of phrase. In a phrase, $kind or
// ${kind} stands for another, and $digit and $count for numbers. The first way of
// each kind must lead to an end, because deep nesting takes no other.
type phrasebook map[string][]string

var slot = regexp.MustCompile(`\$(?:[a-z]+|\{[a-z]+\})`)

// maxDepth keeps expressions and blocks to what a person might write.
const maxDepth = 7

// An author writes from a phrasebook and from [english]. Its texts depend on nothing else.
type author struct {
	*rand.Rand
	book phrasebook
}

func newAuthor(book phrasebook) author { return author{rand.New(rand.NewPCG(1, 2)), book} }

// texts returns n texts, each of phrases with a separator between them, and at least size bytes long.
func (a author) texts(n, size int, phrase, separator string) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = a.write(phrase)
		for len(texts[i]) < size {
			texts[i] += separator + a.write(phrase)
		}
	}
	return texts
}

func (a author) write(phrase string) string { return a.fill(phrase, 0) }

// fill writes out a phrase's slots. What fills one is indented like the slot's line.
func (a author) fill(phrase string, depth int) string {
	var text strings.Builder
	for line := range strings.Lines(phrase) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		text.WriteString(slot.ReplaceAllStringFunc(line, func(kind string) string {
			filled := a.fill(a.choose(strings.Trim(kind, "${}"), depth), depth+1)
			return strings.ReplaceAll(filled, "\n", "\n"+indent)
		}))
	}
	return text.String()
}

func (a author) choose(kind string, depth int) string {
	switch kind {
	case "digit":
		return strconv.Itoa(1 + a.IntN(9))
	case "count":
		return strconv.Itoa(1 + a.IntN(1<<(2+a.IntN(12))))
	}
	ways := a.book[kind]
	if ways == nil {
		ways = english[kind]
	}
	if a.IntN(maxDepth) < depth-2 && slot.MatchString(strings.Join(ways, "")) {
		return ways[0]
	}
	return ways[a.IntN(len(ways))]
}

// english has the words that all texts share.
var english = phrasebook{
	"noun": strings.Fields(`account address batch buffer channel customer device entry event frame
		invoice job ledger message node packet payment product queue record region report request route
		sample sensor session shipment station supplier ticket track user vehicle warehouse window`),
	"measure": strings.Fields(`amount balance capacity cost count depth duration height index length
		level limit offset price priority quantity rate score size speed total weight width`),
	"verb": strings.Fields(`add archive check close copy create export fetch find flush list load merge
		move parse read remove reset scan send sort split update write`),
	"adjective": strings.Fields(`active broken closed current empty expired first late missing new next
		oldest open overdue pending previous shared stale unknown urgent`),
	"person": {
		"Amara Okafor", "Björn Lindqvist", "Chen Wei", "Dolores Ibáñez", "Emeka Nwosu", "Fatima Haddad", "Grace Park",
		"Hiro Tanaka", "Inès Moreau", "Jonas Weber", "Kavya Rao", "Liam Walsh", "Marta Kowalska", "Олег Смирнов",
	},
	"city": {
		"Accra", "Bergen", "Cairo", "Denver", "Kraków", "Leeds", "Lima", "Montréal", "New Delhi", "Osaka", "Perth",
		"São Paulo", "Toulouse", "Zürich", "北京",
	},
	"name":    {"$noun", "$measure", "${noun}_$measure", "${adjective}_$noun", "max_$measure"},
	"decimal": {"$count.$digit", "$count.$digit$digit", "0.$count"},
	"date":    {"202$digit-0$digit-1$digit", "201$digit-11-0$digit", "202$digit-12-2$digit"},
	"remark": {
		"$adjective $noun", "cannot $verb the $adjective $noun", "the $measure of a $noun may not pass $count",
		"ask $person before you $verb this $noun", "$verb each $noun once, then $verb the $adjective ones",
		"sent from $city on $date", "no $noun is $adjective, so its $measure stays the same",
	},
	"sentence": {
		"I will $verb the $adjective $noun first.", "$person wants the $measure of every $noun in $city.",
		"That leaves $count of them, which is about $digit% of the $measure.", "Is the $noun from $date still $adjective?",
		"Wait: if its $measure < $decimal, we should $verb it instead.", `The note says "$remark".`,
		"It seems safer to $verb the $noun (the $adjective one) and to $verb the rest later.",
	},
	"paragraph": {"$sentence", "$sentence $sentence", "$sentence $sentence $sentence $sentence"},
}
