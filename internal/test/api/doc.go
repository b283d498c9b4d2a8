// Package api lists what the module exports. Its test holds that to api.txt.
//
// A feature is one line, and one promise to users. The lines are cut so that a
// compatible change only adds some, and a break always changes or removes one.
package api
