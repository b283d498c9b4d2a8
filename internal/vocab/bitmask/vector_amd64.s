//go:build !purego

#include "textflag.h"

// func cpuid(leaf uint32) (a, b, c uint32)
TEXT ·cpuid(SB), NOSPLIT, $0-20
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, a+8(FP)
	MOVL BX, b+12(FP)
	MOVL CX, c+16(FP)
	RET

// func savedState() uint32
TEXT ·savedState(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET

// func addCommonAVX2(mask, a, b *uint32, words int)
// words is a positive multiple of 16.
TEXT ·addCommonAVX2(SB), NOSPLIT, $0-32
	MOVQ mask+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ words+24(FP), CX
	XORQ AX, AX

loop:
	VMOVDQU (SI)(AX*4), Y0
	VMOVDQU 32(SI)(AX*4), Y1
	VPAND   (DX)(AX*4), Y0, Y0
	VPAND   32(DX)(AX*4), Y1, Y1
	VPOR    (DI)(AX*4), Y0, Y0
	VPOR    32(DI)(AX*4), Y1, Y1
	VMOVDQU Y0, (DI)(AX*4)
	VMOVDQU Y1, 32(DI)(AX*4)
	ADDQ    $16, AX
	CMPQ    AX, CX
	JB      loop
	VZEROUPPER
	RET

// Shifting a word left by these puts bit i in the sign of lane i.
DATA shifts<>+0(SB)/8, $0x0000001e0000001f
DATA shifts<>+8(SB)/8, $0x0000001c0000001d
DATA shifts<>+16(SB)/8, $0x0000001a0000001b
DATA shifts<>+24(SB)/8, $0x0000001800000019
GLOBL shifts<>(SB), RODATA|NOPTR, $32

// EIGHT keeps those of 8 logits whose bit is in the low byte of Y0, and moves on a byte.
#define EIGHT(offset) \
	VPSLLVD   Y14, Y0, Y1             \
	VBLENDVPS Y1, offset(DI), Y13, Y1 \
	VMOVUPS   Y1, offset(DI)          \
	VPSRLD    $8, Y0, Y0

// func applyAVX2(mask *uint32, logits *float32, words int)
// words is positive.
TEXT ·applyAVX2(SB), NOSPLIT, $0-24
	MOVQ     mask+0(FP), SI
	MOVQ     logits+8(FP), DI
	MOVQ     words+16(FP), CX
	VMOVDQU  shifts<>(SB), Y14
	VPCMPEQD Y13, Y13, Y13
	VPSLLD   $23, Y13, Y13     // minus infinity

loop:
	VPBROADCASTD (SI), Y0
	EIGHT(0)
	EIGHT(32)
	EIGHT(64)
	EIGHT(96)
	ADDQ         $4, SI
	ADDQ         $128, DI
	DECQ         CX
	JNZ          loop
	VZEROUPPER
	RET
