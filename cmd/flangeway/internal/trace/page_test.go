package trace

import (
	"errors"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

func render(t *testing.T, trace *Trace, c Caption) string {
	var page strings.Builder
	require.NoError(t, trace.WriteHTML(&page, c))
	return page.String()
}

var (
	tokenElement = regexp.MustCompile(`(?s)<span id="t\d+" class="([^"]*)" tabindex="0">([^<]*)</span><template>(.*?)</template>`)
	tags         = regexp.MustCompile(`(\s*<[^>]*>\s*)+`)
)

// shown returns the class, the text and the words of the detail of each token on the page.
func shown(t *testing.T, trace *Trace) (classes, texts, details []string) {
	for _, m := range tokenElement.FindAllStringSubmatch(render(t, trace, Caption{}), -1) {
		classes, texts = append(classes, m[1]), append(texts, html.UnescapeString(m[2]))
		details = append(details, html.UnescapeString(strings.TrimSpace(tags.ReplaceAllString(m[3], " "))))
	}
	return classes, texts, details
}

func TestThePageShowsTheOdds(t *testing.T) {
	trace := record(t, weighted(answering), pattern(t, answerPattern))
	classes, texts, details := shown(t, trace)
	assert.Equal(t, []string{"a", "-", "2"}, texts)
	assert.Equal(t, []string{"s3 chosen", "s4 forced", "s0 chosen"}, classes)
	assert.Equal(t, "a token 1, id 97 The model chose it. The grammar removed 60.0% ."+
		" The model wanted x 60.0% ✗ refused a 30.0% ✓ allowed b 10.0% ✓ allowed"+
		" The grammar allowed 2 tokens with their share of what was left a 75.0% ← taken b 25.0%", details[0])
	assert.Contains(t, render(t, trace, Caption{}), "3 tokens: 2 chosen by the model, 1 forced. The grammar ended the text."+
		` The grammar refused the model's first wish at 2 of them, hardest at <a href="#t2"><code>-</code></a> <a href="#t1">`)
}

func TestThePageShowsWhatWasTakenBack(t *testing.T) {
	trace := record(t, decodetest.Say(`"abcdef"`), schema(t, `{"type":"string"}`), decode.MaxTokens(4), decode.FinishWithinLimit())
	classes, _, details := shown(t, trace)
	assert.Equal(t, "s0 limit", classes[3])
	assert.Contains(t, details[3], "Tried first, and taken back: c ")
	assert.Contains(t, details[3], `" <0.1% ← taken`)
}

func TestEveryTokenIsVisible(t *testing.T) {
	const text = "a é😀\t\n\u202e"
	model := decodetest.Say(text)
	model.Pieces = []string{"\xa9\xf0"}
	_, texts, details := shown(t, record(t, model, pattern(t, `[^x]*`)))
	require.Equal(t, []string{"a", " ", "…", "é", "…", "…", "😀", "⇥", "↵\n", "…", "…", "⟨U+202E⟩", "⟨end⟩"}, texts)
	for i, label := range map[int]string{1: "␣", 2: "⟨C3⟩", 3: "⟨A9⟩⟨F0⟩", 8: "↵"} {
		assert.True(t, strings.HasPrefix(details[i], label+" token"), details[i])
	}

	g, err := grammar.Lark("start: <think> \"a\"")
	require.NoError(t, err)
	classes, texts, _ := shown(t, record(t, &decodetest.Model{Specials: []string{"<think>"}}, g))
	assert.Equal(t, []string{"<think>", "a"}, texts)
	assert.Equal(t, "s5 forced special", classes[0])
}

func TestAFailureHasAPage(t *testing.T) {
	trace, err := Record(t.Context(), decodetest.Say("aé"), ask(pattern(t, `.{3}`), decode.MaxTokens(2)))
	require.Error(t, err)
	_, texts, _ := shown(t, trace)
	assert.Equal(t, []string{"a", "⟨C3⟩", "⟨failed⟩"}, texts)
	assert.Contains(t, render(t, trace, Caption{}), "Failed:</strong> the text is unfinished")

	trace, err = Record(t.Context(), nil, decode.Request{})
	require.Error(t, err)
	assert.Contains(t, render(t, trace, Caption{}), "No token was written.")
}

func TestNoTextBecomesMarkup(t *testing.T) {
	page := func(text string) string {
		model := decodetest.Say(text)
		model.Pieces = []string{text}
		trace, err := Record(t.Context(), model, decode.Request{Prompt: decode.Text(text), Grammar: pattern(t, `.*`)})
		require.NoError(t, err)
		trace.Err = errors.New(text)
		return render(t, trace, Caption{Model: text, Grammar: text})
	}
	const markup = `</script></template></title></pre><!--"'><img/src=x/onerror=alert(1)>&lt;{{.}}`
	plain, hostile := page("plain"), page(markup)
	assert.Equal(t, tags.FindAllString(plain, -1), tags.FindAllString(hostile, -1))
	require.Contains(t, plain, "plain")
	assert.Equal(t, strings.Count(plain, "plain"), strings.Count(html.UnescapeString(hostile), markup))
	assert.NotRegexp(t, `(src|href)="[^#d]|url\(|@import|https?:`, plain, "the page loads nothing")
}

func TestScale(t *testing.T) {
	for p, want := range map[float64]string{0: "0%", 1e-9: "<0.1%", 0.001: "0.1%", 0.256: "25.6%", 0.9996: ">99.9%", 1: "100%"} {
		assert.Equal(t, want, percent(p))
	}
	for p, want := range map[float64]string{0: "under 1%", 0.01: "1–10%", 0.49: "10–50%", 0.5: "50–90%", 0.98: "90–99%", 1: "99% or more"} {
		assert.Equal(t, want, shadeOf(p).Name)
	}
}
