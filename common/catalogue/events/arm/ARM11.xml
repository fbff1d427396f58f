<?xml version="1.0" encoding="UTF-8"?>
<!-- The ARM1136, ARM1156 and ARM1176, which are older than the common event numbers. An event has
     the title and mnemonic of the common one that it is nearest to. -->
<category name="Arm" counter_set="${cluster}_cnt" per_cpu="yes">
  <event counter="${cluster}_ccnt" event="0xff" mnemonic="CPU_CYCLES" title="Clock" name="Cycles" display="hertz" units="cycles" average_selection="yes" average_cores="yes" description="Ticks of the core's clock"/>
  <event event="0x00" mnemonic="L1I_CACHE_REFILL" title="Cache" name="Instruction refill" description="Fetches that missed the instruction cache and brought in a line"/>
  <event event="0x01" mnemonic="STALL_FRONTEND" title="Stalls" name="Frontend" description="Cycles with no instruction ready to issue"/>
  <event event="0x02" title="Stalls" name="Data dependency" description="Cycles spent waiting for an earlier result"/>
  <event event="0x03" mnemonic="L1I_TLB_REFILL" title="Cache" name="Inst TLB refill" description="Fetches that missed the instruction micro TLB"/>
  <event event="0x04" mnemonic="L1D_TLB_REFILL" title="Cache" name="Data TLB refill" description="Loads and stores that missed the data micro TLB"/>
  <event event="0x05" mnemonic="BR_RETIRED" title="Branch" name="Retired" description="Branches completed, taken or not"/>
  <event event="0x06" mnemonic="BR_MIS_PRED" title="Branch" name="Mispredicted" description="Branches that the predictor got wrong"/>
  <event event="0x07" mnemonic="INST_RETIRED" title="Instruction" name="Executed" description="Instructions completed"/>
  <event event="0x09" mnemonic="L1D_CACHE" title="Cache" name="Data access" description="Loads and stores that looked in the data cache for cacheable memory"/>
  <event event="0x0a" title="Cache" name="Data access of any kind" description="Loads and stores that looked in the data cache, cacheable or not"/>
  <event event="0x0b" mnemonic="L1D_CACHE_REFILL" title="Cache" name="Data refill" description="Loads and stores that missed the data cache"/>
  <event event="0x0c" mnemonic="L1D_CACHE_WB" title="Cache" name="L1 data write" description="Write-backs from the data cache"/>
  <event event="0x0d" mnemonic="PC_WRITE_RETIRED" title="Branch" name="PC change" description="Instructions that write the program counter"/>
  <event event="0x0f" mnemonic="L2D_TLB_REFILL" title="Cache" name="L2 TLB refill" description="Misses in the main TLB"/>
  <event event="0x10" title="Bus" name="External request" description="Data requests to memory or devices outside the core"/>
  <event event="0x11" mnemonic="STALL_BACKEND" title="Stalls" name="Backend" description="Cycles lost because the load and store unit's queue was full"/>
  <event event="0x12" title="Memory" name="Write buffer drain" description="Times the write buffer had to be emptied"/>
  <event event="0x13" title="Exception" name="FIQ disabled" description="Cycles with fast interrupts masked"/>
  <event event="0x14" title="Exception" name="IRQ disabled" description="Cycles with interrupts masked"/>
  <event event="0x20" title="Trace" name="Output 0" description="Cycles with the trace unit's output 0 set"/>
  <event event="0x21" title="Trace" name="Output 1" description="Cycles with the trace unit's output 1 set"/>
  <event event="0x22" title="Trace" name="Both outputs" description="Signals on the trace unit's two outputs together"/>
  <event event="0x23" title="Procedure" name="Call" description="Calls of functions"/>
  <event event="0x24" mnemonic="BR_RETURN_RETIRED" title="Procedure" name="Return" description="Returns from functions"/>
  <event event="0x25" title="Branch" name="Return predicted" description="Returns that had been predicted rightly"/>
  <event event="0x26" title="Branch" name="Return mispredicted" description="Returns that had been predicted wrongly"/>
  <event event="0x30" title="Memory" name="Inst tag error" description="Parity errors in the instruction cache's tags"/>
  <event event="0x31" title="Memory" name="Inst cache error" description="Parity errors in the instruction cache's data"/>
  <event event="0x32" title="Memory" name="Data tag error" description="Parity errors in the data cache's tags"/>
  <event event="0x33" title="Memory" name="Data cache error" description="Parity errors in the data cache's data"/>
  <event event="0x34" title="Memory" name="Inst TCM error" description="Errors in the tightly coupled instruction memory"/>
  <event event="0x35" title="Memory" name="Data TCM error" description="Errors in the tightly coupled data memory"/>
  <event event="0x36" title="Branch" name="Return stack pop" description="Addresses taken from the return stack"/>
  <event event="0x37" title="Branch" name="Return stack wrong" description="Addresses taken from the return stack that were wrong"/>
  <event event="0x38" title="Memory" name="Data dirty bit error" description="Parity errors in the data cache's dirty bits"/>
</category>
