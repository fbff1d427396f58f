#!/bin/sh
# shellcheck source=test/arm/guest/common.sh
. ./common.sh

record cycles -r low -S yes -C Clock:Cycles -- sh -c '. ./common.sh; work 0 first; work 1 second'
gator-mkconfig --sample Clock:Cycles=1000000 >sample.xml
record sampled -c sample.xml -- ./frames 30 leaves

record_stacks auto frames leaves calls library signal
record_stacks fp frames leaves calls library
record_stacks tables omitted leaves calls library signal
record_stacks auto arm leaves calls
record_stacks tables thumb leaves library signal
record_stripped omitted
record threads -- ./omitted 400 threads
record_stacks auto bare leaves library clock
record_reference auto reference-frames
record_reference tables reference-omitted
./record32 -o out/record32-arm -k yes -- ./arm 30 leaves

record_waits
record_flight
record_hotplug
record_plugging plug-first yes go_and_come_back 0
set_online 0 0
gator-events counters >out/counters.txt
record_plugging late-first yes come_back 0
record_unprivileged
record_users_waits
