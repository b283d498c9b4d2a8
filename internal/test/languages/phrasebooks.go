package languages

import "strings"

var sqlPhrases = phrasebook{
	"statement": {
		"$query;", "$query;", "$query\nORDER BY $column DESC\nLIMIT $count;", "$query\nUNION ALL\n$query;",
		"WITH ${adjective}_$table AS (\n  $query\n)\n$query\nORDER BY $column, $measure ASC;",
		"INSERT INTO $table (id, $name, $name, created_at)\nVALUES\n  $rows;",
		"INSERT INTO ${noun}_history\n$query;",
		"UPDATE $table\nSET $measure = $value, status = '$adjective'\nWHERE $condition;",
		"DELETE FROM $table WHERE $condition;",
	},
	"query": {
		"SELECT $results FROM $table $alias WHERE $condition",
		"SELECT $results\nFROM $table AS $alias\n$joins\nWHERE $condition",
		"SELECT DISTINCT $column, $results\nFROM $table $alias\n$joins",
		"SELECT $column, $aggregate AS $name\nFROM $table $alias\nWHERE $condition\nGROUP BY $column\nHAVING $aggregate > $count",
		"SELECT $alias.*, $results\nFROM (\n  $query\n) AS $alias\n$joins",
	},
	"joins": {"JOIN $table $alias ON $alias.id = $alias.${noun}_id", "LEFT JOIN $table USING (${noun}_id)",
		"LEFT OUTER JOIN $table $alias ON $alias.${noun}_id = $alias.id AND $test", "$joins\n$joins"},
	"results":   {"$column", "$column, $results", "$value AS $name", "$column, $aggregate AS $name"},
	"condition": {"$test", "$test\n  AND $condition", "($test OR $test)", "$test AND NOT $test"},
	"test": {
		"$column = $literal", "$value >= $value", "$column <> $literal", "$column IS NOT NULL", "$column LIKE '%$noun%'",
		"$alias.created_at BETWEEN '$date' AND '$date'", "city IN ('$city', '$city')",
		"$column NOT IN (\n  $query\n)", "EXISTS (\n  $query\n)",
	},
	"value": {
		"$column", "$column * $decimal", "($value - $column) / $count", "COALESCE($column, 0)", "ROUND($value, 2)",
		"CASE WHEN $test THEN $literal ELSE $literal END", "(SELECT $aggregate FROM $table)",
	},
	"aggregate": {"COUNT(*)", "SUM($column)", "AVG($value)", "MAX($column)", "COUNT(DISTINCT $column)"},
	"rows":      {"($count, $literal, $literal, '$date')", "$rows,\n$rows"},
	"literal":   {"$count", "$decimal", "'$adjective'", "'$person'", "'$remark'", "'the $noun''s $measure'", "TRUE"},
	"column":    {"$alias.$measure", "$alias.$name", "$name", "$alias.${noun}_id"},
	"table":     {"${noun}s", "${noun}_${noun}s"},
	"alias":     strings.Fields("a c d o p r s t t1 t2"),
}

var arithmeticPhrases = phrasebook{
	"line": {"$name = $sum", "$letter = $sum", "$name = $term + $sum", "$sum"},
	"sum":  {"$term", "$term + $sum", "$term - $term"},
	"term": {"$factor", "$factor * $term", "$factor / $factor", "$digit*$letter^$digit", "-$letter * $factor", "$name % $count"},
	"factor": {
		"$name", "$letter", "$count", "$decimal", "$digit.${count}e-$digit", "($term + $sum)", "($letter - $factor)^2",
		"$function($sum)", "max($term, $term)", "atan2($letter, $sum)",
	},
	"function": strings.Fields("abs cos exp floor ln log10 sin sqrt tanh"),
	"letter":   strings.Fields("a b k n r t x y z x0 x1 dt pi theta sigma"),
}

var cPhrases = phrasebook{
	"definition": {
		"$function", "$function", "static const $type ${name}s[] = {$count, $count, $number};\n\n/* $sentence */\n$function",
		"struct $noun {\n    $type $measure; // $remark\n    char ${noun}_name[$count];\n    struct $noun *next;\n};",
	},
	"function": {
		"$type ${verb}_$noun($parameters) {\n    $declaration\n    $statements\n    return $value;\n}",
		"static void ${verb}_${noun}s($parameters)\n{\n    // $sentence\n    $statements\n    $statements\n}",
	},
	"parameters":  {"$type $name", "struct $noun *$noun", "const char *$name, $parameters", "$type $measure, $parameters"},
	"declaration": {"$type $name = $value;", "int i = 0, $measure = $number;", "struct $noun *p = (struct $noun *)malloc(sizeof(struct $noun));"},
	"statements":  {"$statement", "$statement\n$statement", "$declaration\n$statements", "$statement\n$statements"},
	"statement": {
		"$place = $value;", "$place += $value;", "$call;", "$place++; /* $remark */", "// $remark\n$statement",
		`printf("$remark: %d\n", $place);`, "if ($condition)\n    return $number;",
		"if ($condition) {\n    $statements\n}", "if ($condition) {\n    $statements\n} else {\n    $statements\n}",
		"for (int i = 0; i < $place; i++) {\n    $statements\n}", "while ($condition) {\n    $statements\n}",
		"do {\n    $statement\n} while (--$measure > 0);",
		"switch ($place) {\ncase '$digit':\n    $statement\n    break;\ndefault:\n    $statement\n}",
	},
	"condition": {"$place < $value", "$place == $number", "!$call", "$noun != NULL && $condition", "$condition || $place >= $number", `*p != '\0'`},
	"value": {
		"$place", "$number", "$call", "$place + $value", "$place * $number", "($value - $place) / $digit",
		"($place >> $digit) & 0xFF", "$place | (1 << $digit)", "$condition ? $place : $number", "(double)$place",
	},
	"call":   {"${verb}_$noun($place)", "${verb}_$noun(&$noun, $value)", `strcmp($name, "$adjective")`, "$verb()"},
	"place":  {"$name", "$noun->$measure", "${noun}s[i].$measure", "$measure", "p->$noun->$name", "${measure}s[i + 1]"},
	"number": {"$count", "0", "-1", "$decimal", "0x${digit}F"},
	"type":   {"int", "int", "long", "double", "float", "unsigned int", "char"},
}

var jsonPhrases = phrasebook{
	"document": {"{\n  \"id\": $count,\n  $members,\n  $members,\n  \"${noun}s\": [\n    $object,\n    $object\n  ]\n}"},
	"object":   {`{"id": $count, $field}`, "{\n  $members\n}", "{\n  $field,\n  $members\n}", `{"$measure":$count,"$adjective":false}`},
	"members":  {"$field", "$field,\n$members", "$field,\n$field,\n$members", `"$noun": $object`, "\"${noun}s\": [\n  $object,\n  $object\n]"},
	"field": {
		`"$name": $count`, `"$measure": $decimal`, `"name": "$person"`, `"city": "$city"`, `"note": "$remark"`,
		`"${verb}_date": "$date"`, `"is_$adjective": true`, `"$noun": null`, `"tags": ["$adjective", "$noun"]`,
		`"position": [-$decimal, ${decimal}e-$digit]`, `"url": "https://example.com/${noun}s/$count"`,
		`"log": "\"$noun\" \u2192 $remark\n$remark"`,
	},
}

var configPhrases = phrasebook{
	"section":  {"[$noun]\n$settings\n", "[$noun.$name]\n$settings\n$settings\n"},
	"settings": {"$setting", "$setting\n$settings", "$setting\n$setting\n$settings", "# $sentence\n$settings"},
	"setting":  {"$measure = $count", "$name = $value", "$name = $value", "${verb}_${noun}s = true"},
	"value": {
		"$count", "-$decimal", "false", `"$remark"`, `"$person"`, `"/var/$noun/$name.log"`, `["$city", "$city"]`,
		"[$count, $count, $count]", "{ $setting, $setting }", "[{ $setting }, { $setting }]",
	},
}

var listPhrases = phrasebook{
	"item": {"$name", "$noun", "$count", "($name, $item)"},
}
