#!/usr/bin/env bats
# What the page reads for a counter over part of a capture, against values worked out by hand.

load helpers
load ../steady

@test "a steady counter reads 100 a second in every range that is selected" {
	convert_steady_log 10
	page steady.apc
	diff - <(browse readings bytes 0-1 0-0.05 0.25-0.45 0.3-0.4 0.29-0.31 0.32-0.38 0.301-0.304 0.95-1) <<-END
		110 total, 100/s
		15 total, 100/s, an estimate
		20 total, 100/s
		10 total, 100/s
		2 total, 100/s, an estimate
		6 total, 100/s, an estimate
		0 total, 100/s, an estimate
		5 total, 100/s, an estimate
	END

	page --from 0.32 --to 0.38 steady.apc
	diff - <(browse readings bytes 0.32-0.38 0.35-0.38) <<-END
		6 total, 100/s, an estimate
		3 total, 100/s, an estimate
	END
}
