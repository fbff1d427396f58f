#!/bin/sh
# shellcheck source=test/arm/guest/common.sh
. ./common.sh

gator-events counters >out/counters.txt
gator-events list >out/list.txt
gator-mkconfig --add Cache:Instruction-refill >configuration.xml
(cd out && cp ../configuration.xml . && gator-record -d 6 -o @F_@N)
rm configuration.xml

record_stacks auto frames leaves calls
record_stacks auto optimised leaves calls library signal
record_stacks fp optimised leaves calls library
record_stacks fp apcs leaves calls
record_stacks tables thumb leaves calls library signal
record_stacks tables exidx leaves calls library signal
record_stacks tables deep deep
record_stacks tables bare leaves
record_stripped bare
record threads -- ./bare 400 threads
record_stacks auto static leaves library
mkdir -p /usr/lib && mv debug /usr/lib
record_stacks tables stripped leaves
record_reference auto reference-frames
record_reference tables reference-thumb

record_waits
record_flight
record_hotplug
record_unprivileged
