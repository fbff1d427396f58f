<?xml version="1.0" encoding="UTF-8"?>
<!-- The level 2 cache controller that is paired with the Cortex-A9. -->
<events>
  <counter_set name="L2C-310_cnt" count="2"/>
  <category name="L2C-310" counter_set="L2C-310_cnt" per_cpu="no">
    <event event="0x01" title="L2 Cache" name="CO" description="Lines cast out of the cache"/>
    <event event="0x02" title="L2 Cache" name="DRH" description="Data reads that hit"/>
    <event event="0x03" title="L2 Cache" name="DRREQ" description="Data reads, hit or miss"/>
    <event event="0x04" title="L2 Cache" name="DWHIT" description="Data writes that hit"/>
    <event event="0x05" title="L2 Cache" name="DWREQ" description="Data writes, hit or miss"/>
    <event event="0x06" title="L2 Cache" name="DWTREQ" description="Data writes marked write-through"/>
    <event event="0x07" title="L2 Cache" name="IRHIT" description="Instruction fetches that hit"/>
    <event event="0x08" title="L2 Cache" name="IRREQ" description="Instruction fetches, hit or miss"/>
    <event event="0x09" title="L2 Cache" name="WA" description="Lines allocated by a write that missed"/>
    <event event="0x0a" title="L2 Cache" name="IPFALLOC" description="Lines allocated by the controller's own prefetcher"/>
    <event event="0x0b" title="L2 Cache" name="EPFHIT" description="Prefetch hints for lines already there"/>
    <event event="0x0c" title="L2 Cache" name="EPFALLOC" description="Lines allocated by prefetch hints"/>
    <event event="0x0d" title="L2 Cache" name="SRRCVD" description="Speculative reads received"/>
    <event event="0x0e" title="L2 Cache" name="SRCONF" description="Speculative reads later confirmed"/>
    <event event="0x0f" title="L2 Cache" name="EPFRCVD" description="Prefetch hints received"/>
  </category>
</events>
