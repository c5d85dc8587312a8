/* SPDX-License-Identifier: GPL-2.0 */
/*
 * workload N: runs exactly N user instructions from its entry point to its exit, the parsing of N
 * included. N is decimal and at least 100.
 */
#define PER_DIGIT	9
#define OUTSIDE_LOOPS	21
#define SYS_EXIT	60

	.globl	_start
_start:
	cmpq	$2, (%rsp)
	jne	.Lbad
	mov	16(%rsp), %rsi
	xor	%eax, %eax
	mov	$OUTSIDE_LOOPS, %edx
.Ldigit:
	movzbl	(%rsi), %ecx
	inc	%rsi
	add	$PER_DIGIT, %rdx
	sub	$'0', %ecx
	cmp	$9, %ecx
	ja	.Lparsed
	imul	$10, %rax
	add	%rcx, %rax
	jmp	.Ldigit
.Lparsed:
	cmp	$-'0', %ecx
	jne	.Lbad
	sub	%rdx, %rax
	jb	.Lbad
	shr	%rax
	jnc	.Leven
	nop
.Leven:
	/* Long passes, because an emulator's cost is in the branches. */
	mov	%rax, %rcx
	and	$63, %eax
	shr	$6, %rcx
	inc	%rax
	inc	%rcx
.Lshort:
	dec	%rax
	jnz	.Lshort
	jmp	.Lcount
.Llong:
	.rept	126
	nop
	.endr
.Lcount:
	dec	%rcx
	jnz	.Llong

	xor	%edi, %edi
.Lexit:
	mov	$SYS_EXIT, %eax
	syscall
.Lbad:
	mov	$2, %edi
	jmp	.Lexit

	.section .note.GNU-stack, "", @progbits
