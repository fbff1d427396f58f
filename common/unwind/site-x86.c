#include "unwind/site.h"

#include <string.h>

#define CALL_DIRECT   0xe8
#define CALL_INDIRECT 0xff

/* The length of a call through a register or memory, without prefixes. 0 for anything else. */
static int indirect_call_size(const uint8_t *at)
{
	int mode = at[1] >> 6, base = at[1] & 7;
	bool has_index = mode != 3 && base == 4;

	if (at[0] != CALL_INDIRECT || (at[1] >> 3 & 7) != 2)
		return 0;
	if (mode == 2 || (mode == 0 && (has_index ? at[2] & 7 : base) == 5))
		return 6 + has_index;
	return 2 + has_index + (mode == 1);
}

static bool follows_indirect_call(const uint8_t *here)
{
	for (int size = 2; size <= 7; size++)
		if (indirect_call_size(here - size) == size)
			return true;
	return false;
}

/* glibc ends with "mov $60, %eax; syscall", and musl with "mov $60, %al; syscall". */
static bool exits_thread(const uint8_t *here)
{
	return memmem(here, SITE_AFTER, "\xb8\x3c\0\0\0\x0f\x05", 7) ||
	       memmem(here, SITE_AFTER, "\xb0\x3c\x0f\x05", 4);
}

/* glibc's "mov n+8(%reg), %rdi; call *n(%reg)", far into its record of the thread. */
static bool called_thread_function(const uint8_t *here)
{
	uint32_t argument, function;

	memcpy(&argument, here - 10, sizeof(argument));
	memcpy(&function, here - 4, sizeof(function));
	return memcmp(here - 13, "\x48\x8b", 2) == 0 && indirect_call_size(here - 6) == 6 &&
	       argument == function + 8;
}

/* syscall; test %rax, %rax; jl; jz over the parent's ret */
static bool follows_clone(const uint8_t *here)
{
	return memcmp(here - 2, "\x0f\x05\x48\x85\xc0\x7c", 6) == 0 &&
	       memcmp(here + 5, "\x74\x01\xc3", 3) == 0;
}

/* push %rbp; mov %rsp, %rbp */
static int count_bare_bytes(const uint8_t *here)
{
	const int size = 4;
	int count = 0;

	while (count + size <= SITE_BEFORE &&
	       memcmp(here - count - size, "\x55\x48\x89\xe5", size) != 0)
		count++;
	return count + size <= SITE_BEFORE ? count : SITE_BEFORE;
}

/* jmp *slot(%rip), perhaps after endbr64 and with a prefix */
static bool is_stub(const uint8_t *here)
{
	here += memcmp(here, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
	return memcmp(here + (*here == 0xf2), "\xff\x25", 2) == 0;
}

void site_examine_x86(const uint8_t *here, struct site *site)
{
	bool is_indirect = follows_indirect_call(here);

	if (here[-5] == CALL_DIRECT)
		memcpy(&site->callee, here - 4, sizeof(site->callee));
	site->is_return = site->callee || is_indirect;
	site->is_in_plt = is_stub(here);
	site->follows_clone = follows_clone(here);
	site->bare_bytes = count_bare_bytes(here);
	site->is_outermost = is_indirect && exits_thread(here);
	site->may_be_start_up = is_indirect && (memcmp(here, "\x89\xc7\xe8", 3) == 0 ||
						called_thread_function(here));
}
