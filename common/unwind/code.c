#include "unwind/code.h"

#include "elf/identity.h"

#include <elf.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

/* An entry point makes its call into the C library within this many bytes. */
#define ENTRY_SIZE 56

const char *code_path(struct code *code, uint64_t address)
{
	const struct mapping *mapping = code_mapping(code, address);

	return mapping ? code_image_path(code, mapping->image) : "";
}

bool code_read_live(const struct code *code, uint64_t address, void *bytes, size_t size)
{
	struct iovec here = { .iov_base = bytes, .iov_len = size };
	struct iovec there = { .iov_base = (void *)(uintptr_t)address, .iov_len = size };

	return code->is_live && address <= UINTPTR_MAX &&
	       process_vm_readv(code->tid, &here, 1, &there, 1, 0) == (ssize_t)size;
}

static void unmap(struct code_file *file)
{
	if (file->bytes.size)
		munmap((void *)file->bytes.data, file->bytes.size);
	file->bytes = (struct slice){ 0 };
}

/* Reading the mapping of a file that has since been cut short would end the recorder. */
struct slice code_bytes(struct code *code, uint32_t image)
{
	struct code_file *file = vec_at(&code->images, image);
	struct image_contents contents = code_open(code, image);
	int fd = contents.fd;
	struct stat status;

	if (fd < 0 || contents.inode != file->inode)
		unmap(file);
	if (fd < 0 || file->bytes.size || fstat(fd, &status) < 0 ||
	    (uint64_t)status.st_size > SIZE_MAX / 2)
		return file->bytes;
	const char *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (bytes != MAP_FAILED)
		file->bytes = (struct slice){ .data = bytes, .size = status.st_size };
	file->inode = contents.inode;
	file->entry = elf_entry_offset(fd);
	return file->bytes;
}

static struct site read_site(const struct code_file *file, int machine, uint64_t offset)
{
	uint32_t window[(SITE_BEFORE + SITE_AFTER) / sizeof(uint32_t)] = { 0 };
	const uint32_t *here = window + SITE_BEFORE / sizeof(uint32_t);
	uint64_t start = machine == EM_ARM ? offset & ~UINT64_C(1) : offset;
	size_t before = MIN(start, SITE_BEFORE);
	struct site site = { 0 };

	if (start >= file->bytes.size)
		return site;
	memcpy((char *)window + SITE_BEFORE - before, file->bytes.data + start - before,
	       before + MIN(SITE_AFTER, file->bytes.size - start));
	if (machine == EM_ARM)
		site_examine_arm(here, offset, &site);
	else if (machine == EM_AARCH64)
		site_examine_aarch64(here, &site);
	else
		site_examine_x86((const uint8_t *)here, &site);
	site.is_outermost |= site.is_return && start - file->entry <= ENTRY_SIZE;
	return site;
}

struct site code_site(struct code *code, uint64_t address)
{
	const struct mapping *mapping = code_mapping(code, address);

	if (!mapping)
		return (struct site){ 0 };
	uint64_t offset = mapping_locate(mapping, address).offset;
	struct code_file *file = vec_at(&code->images, mapping->image);
	const struct idmap_slot *known = idmap_find(&file->site_by_offset, offset);

	if (known)
		return file->sites.items[known->index];
	if (!code_bytes(code, mapping->image).size)
		return (struct site){ .is_return = true };
	idmap_put(&file->site_by_offset, offset)->index = file->sites.count;
	return *vec_push(&file->sites, read_site(file, code->architecture->elf_machine, offset));
}

void code_forget(struct code *code, uint32_t image)
{
	if (image >= code->images.count)
		return;
	struct code_file *file = &code->images.items[image];

	unmap(file);
	idmap_free(&file->site_by_offset);
	vec_free(&file->sites);
}

void code_free(struct code *code)
{
	for (uint32_t image = 0; image < code->images.count; image++)
		code_forget(code, image);
	vec_free(&code->images);
}
