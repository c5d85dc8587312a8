// SPDX-License-Identifier: MIT
/* This file finds what stands between the source and a loaded module. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "say.h"
#include "setup.h"

#define SECURE_BOOT "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define UBUNTU_CERTIFICATE "/var/lib/shim-signed/mok/MOK.der"

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

/* Returns the byte at @offset in a file, or EOF. */
static int file_byte(const char *path, unsigned int offset)
{
	FILE *stream = fopen(path, "re");
	int byte = EOF;

	if (!stream)
		return EOF;
	for (unsigned int i = 0; i <= offset; i++)
		byte = getc(stream);
	fclose(stream);
	return byte;
}

/* Runs a program to its end, and keeps the first line that it wrote. Returns whether it succeeded. */
static bool program_line(const char *const *argv, char *line, size_t size)
{
	char *words = pmuring_shell_join((char *const *)argv), *command;
	FILE *output = NULL;

	*line = '\0';
	if (words && asprintf(&command, "LC_ALL=C %s 2>&1", words) >= 0) {
		output = popen(command, "re");
		free(command);
	}
	free(words);
	if (!output)
		return false;
	line[fread(line, 1, size - 1, output)] = '\0';
	line[strcspn(line, "\n")] = '\0';
	return !pclose(output);
}

static void headers_check(const char *release)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/lib/modules/%s/build/Makefile", release);
	if (exists(path))
		doctor_say(RESULT_OK, "headers", "installed for %s", release);
	else if (exists("/etc/debian_version"))
		doctor_say(RESULT_FAIL, "headers",
			   "missing: run 'sudo apt install linux-headers-%s'", release);
	else if (exists("/etc/redhat-release"))
		doctor_say(RESULT_FAIL, "headers",
			   "missing: run 'sudo dnf install kernel-devel-%s'", release);
	else
		doctor_say(RESULT_FAIL, "headers",
			   "missing: install the package that provides /lib/modules/%s/build",
			   release);
}

static bool build_check(const char *release)
{
	static const char *const modinfo[] = { "/sbin/modinfo", "-n", "pmuring", NULL };
	char path[PATH_MAX];
	bool registered;
	glob_t found;

	if (program_line(modinfo, path, sizeof(path))) {
		doctor_say(RESULT_OK, "build", "%s", path);
		return true;
	}
	headers_check(release);
	registered = !glob("/var/lib/dkms/pmuring/*/source", 0, NULL, &found);
	globfree(&found);
	doctor_say(RESULT_FAIL, "build", "the module is not built for %s: run %s", release,
		   registered ? "'sudo dkms autoinstall'" :
				"'sudo make install' in pmuring's source");
	return false;
}

/* dkms's settings are shell, and may use its variable for the kernel's release. */
static void certificate_find(const char *release, char *path, size_t size)
{
	static const char script[] =
		"kernelver=$1 mok_certificate=; for f in /etc/dkms/framework.conf /etc/dkms/framework.conf.d/*.conf; "
		"do [ -r \"$f\" ] && . \"$f\" >/dev/null 2>&1; done; echo \"$mok_certificate\"";

	if (!program_line((const char *[]){ "/bin/sh", "-c", script, "sh", release, NULL }, path,
			  size) ||
	    !*path)
		snprintf(path, size, "%s",
			 exists(UBUNTU_CERTIFICATE) ? UBUNTU_CERTIFICATE : "/var/lib/dkms/mok.pub");
}

static void signature_check(const char *release, bool built)
{
	static const char *const signer[] = { "/sbin/modinfo", "-F", "signer", "pmuring", NULL };
	char certificate[PATH_MAX], said[PATH_MAX + 64];

	/* An EFI variable begins with four bytes of attributes. */
	if (file_byte(SECURE_BOOT, 4) <= 0) {
		if (file_byte("/sys/module/module/parameters/sig_enforce", 0) == 'Y')
			doctor_say(
				RESULT_FAIL, "signature",
				"this kernel loads only modules signed by a key that it trusts: sign with one, or boot without module.sig_enforce");
		return;
	}
	certificate_find(release, certificate, sizeof(certificate));
	/* Its exit status differs between releases; its words do not. */
	program_line((const char *[]){ "mokutil", "--test-key", certificate, NULL }, said,
		     sizeof(said));
	if (strstr(said, "enrollment request"))
		doctor_say(
			RESULT_FAIL, "signature",
			"the key awaits enrolment for Secure Boot: reboot, and choose 'Enroll MOK'");
	else if (!strstr(said, "is already"))
		doctor_say(
			RESULT_FAIL, "signature",
			"Secure Boot is on and the module's key is not enrolled: run 'sudo mokutil --import %s', reboot, and choose 'Enroll MOK'",
			certificate);
	else if (built && (!program_line(signer, said, sizeof(said)) || !*said))
		doctor_say(
			RESULT_FAIL, "signature",
			"Secure Boot is on and the module is unsigned: have dkms build it again, with 'sudo dkms remove pmuring/%s; sudo dkms install pmuring/%s'",
			PMURING_VERSION, PMURING_VERSION);
	else
		doctor_say(RESULT_OK, "signature", "%s is enrolled for Secure Boot", certificate);
}

void doctor_setup(void)
{
	struct utsname system;

	uname(&system);
	signature_check(system.release, build_check(system.release));
}
