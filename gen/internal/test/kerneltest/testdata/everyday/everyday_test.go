package everyday

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestHexEncode(t *testing.T) { Check(t, HexEncode, hexEncode, Len(2, 0)) }
func TestHexDecode(t *testing.T) {
	Check(t, HexDecode, hexDecode, Any, Len(2, 0).Text(hexDigits+hexDigits+"ABCDEFg"))
}
func TestBase64Encode(t *testing.T)     { Check(t, Base64Encode, base64Encode, Len(4, 0), Len(3, 1)) }
func TestZigZag(t *testing.T)           { Check(t, ZigZag, zigZag) }
func TestVarintSize(t *testing.T)       { Check(t, VarintSize, varintSize) }
func TestReadBigEndian(t *testing.T)    { Check(t, ReadBigEndian, readBigEndian, Any, Len(4, 0)) }
func TestMaskFrame(t *testing.T)        { Check(t, MaskFrame, maskFrame) }
func TestInternetChecksum(t *testing.T) { Check(t, InternetChecksum, internetChecksum) }
func TestAdler32(t *testing.T)          { Check(t, Adler32, adler32) }
func TestPaethFilter(t *testing.T)      { Check(t, PaethFilter, paethFilter, Any, Any, Any, In(1, 4)) }
func TestGaloisMulAdd(t *testing.T)     { Check(t, GaloisMulAdd, galoisMulAdd) }

func TestDictionaryDecode(t *testing.T) {
	Check(t, DictionaryDecode, dictionaryDecode, Any, Any.Below(0, 37), Len(0, 37))
}
func TestDeltaEncode(t *testing.T)     { Check(t, DeltaEncode, deltaEncode) }
func TestUnpackBits(t *testing.T)      { Check(t, UnpackBits, unpackBits, Any, Any, In(1, 32)) }
func TestSumValid(t *testing.T)        { Check(t, SumValid, sumValid) }
func TestCompareToBitmap(t *testing.T) { Check(t, CompareToBitmap, compareToBitmap, Any, Len(8, 0)) }
func TestRevenue(t *testing.T)         { Check(t, Revenue, revenue) }
func TestPartition(t *testing.T)       { Check(t, Partition, partition) }
func TestBloomProbe(t *testing.T)      { Check(t, BloomProbe, bloomProbe, Any, Any, Len(0, 11)) }
func TestBucketize(t *testing.T)       { Check(t, Bucketize, bucketize, Any, Any, In(0, 100).Sorted()) }
func TestHourOfDay(t *testing.T)       { Check(t, HourOfDay, hourOfDay) }

func TestMixPCM(t *testing.T)        { Check(t, MixPCM, mixPCM) }
func TestDownmix(t *testing.T)       { Check(t, Downmix, downmix, Any, Len(2, 0)) }
func TestToPCM24(t *testing.T)       { Check(t, ToPCM24, toPCM24, Len(3, 0), In(-1.5, 1.5)) }
func TestMuLaw(t *testing.T)         { Check(t, MuLaw, muLaw) }
func TestFIR(t *testing.T)           { Check(t, FIR, fir, Any, Len(1, 6), Len(0, 7)) }
func TestResample(t *testing.T)      { Check(t, Resample, resample, Any, Len(2, 2), In(0.25, 2)) }
func TestHannWindow(t *testing.T)    { Check(t, HannWindow, hannWindow) }
func TestMixChannels(t *testing.T)   { Check(t, MixChannels, mixChannels, Any, Len(0, 3)) }
func TestZeroCrossings(t *testing.T) { Check(t, ZeroCrossings, zeroCrossings) }

func TestToUpper(t *testing.T) { Check(t, ToUpper, toUpper) }
func TestEqualFold(t *testing.T) {
	Check(t, EqualFold, equalFold, Any.Text("aAaAaAaAaAaA["), Any.Text("aA"))
}
func TestRuneCount(t *testing.T) { Check(t, RuneCount, runeCount) }
func TestWordCount(t *testing.T) { Check(t, WordCount, wordCount, Any.Text("word \t\n")) }
func TestNeedsEscape(t *testing.T) {
	Check(t, NeedsEscape, needsEscape, Any.Text("plain text, with é, \", \\ and \n"))
}
func TestStripSpaces(t *testing.T) { Check(t, StripSpaces, stripSpaces, Any.Text("some words \t\n")) }
func TestReverseComplement(t *testing.T) {
	Check(t, ReverseComplement, reverseComplement, Any, Any.Text("ACGTN?"))
}
func TestFind(t *testing.T) { Check(t, Find, find, Any.Text("abc"), Len(0, 3).Text("abc")) }

func TestStepParticles(t *testing.T) { Check(t, StepParticles, stepParticles) }
func TestNearestHit(t *testing.T)    { Check(t, NearestHit, nearestHit) }
func TestLennardJones(t *testing.T)  { Check(t, LennardJones, lennardJones, UpTo(130)) }
func TestDiffuse(t *testing.T)       { Check(t, Diffuse, diffuse) }
func TestCubeRoots(t *testing.T)     { Check(t, CubeRoots, cubeRoots, In(-100, 100), UpTo(1000)) }
func TestSparseMatVec(t *testing.T) {
	Check(t, SparseMatVec, sparseMatVec, Any, Len(1, 1).Below(3, 1).Sorted(), Len(3, 0).Below(1, 0), Len(3, 0))
}

func TestGray(t *testing.T)      { Check(t, Gray, gray, Any, Len(4, 0)) }
func TestOver(t *testing.T)      { Check(t, Over, over) }
func TestYUVToRGB(t *testing.T)  { Check(t, YUVToRGB, yuvToRGB) }
func TestSobel(t *testing.T)     { Check(t, Sobel, sobel, Len(5, 0), Len(5, 0), N, Len(0, 5)) }
func TestBoxBlur(t *testing.T)   { Check(t, BoxBlur, boxBlur, Any, Any, In(0, 4)) }
func TestMirror(t *testing.T)    { Check(t, Mirror, mirror) }
func TestTranspose(t *testing.T) { Check(t, Transpose, transpose, Len(3, 0), Len(3, 0), Len(0, 3), N) }
func TestThreshold(t *testing.T) { Check(t, Threshold, threshold) }

func TestMeanAndVariance(t *testing.T) {
	Check(t, MeanAndVariance, meanAndVariance, In(-10, 10), Within(1e-9))
}
func TestEntropy(t *testing.T) { Check(t, Entropy, entropy, In(0, 1), Within(1e-9)) }
func TestCosine(t *testing.T) {
	Check(t, Cosine, cosine, In(-1, 1), In(-1, 1), Within(1e-3), UpTo(5000))
}
func TestSummarize(t *testing.T)  { Check(t, Summarize, summarize) }
func TestQuantize(t *testing.T)   { Check(t, Quantize, quantize, Any, In(-300, 300), In(0.5, 4)) }
func TestPolynomial(t *testing.T) { Check(t, Polynomial, polynomial) }

func TestClamp(t *testing.T) {
	Check(t, Clamp[int8], clamp[int8])
	Check(t, Clamp[uint32], clamp[uint32])
	Check(t, Clamp[float64], clamp[float64])
}

func TestScaleAdd(t *testing.T)        { Check(t, ScaleAdd, scaleAdd) }
func TestAddThenSubtract(t *testing.T) { Check(t, AddThenSubtract, addThenSubtract) }
func TestCarries(t *testing.T)         { Check(t, Carries, carries) }

func TestCopyKeys(t *testing.T)           { Check(t, CopyKeys, copyKeys) }
func TestReverseQuaternions(t *testing.T) { Check(t, ReverseQuaternions, reverseQuaternions) }
func TestHashRecords(t *testing.T)        { Check(t, HashRecords, hashRecords) }
func TestHashShortRecords(t *testing.T)   { Check(t, HashShortRecords, hashShortRecords, Arbitrary()) }

func TestAddModulo(t *testing.T)     { Check(t, AddModulo, addModulo) }
func TestAlmostCarries(t *testing.T) { Check(t, AlmostCarries, almostCarries) }

func TestDivideByWord(t *testing.T) { Check(t, DivideByWord, divideByWord, Any, Any, Any, In(0, 9)) }

func TestMultiplyModulo(t *testing.T) { Check(t, MultiplyModulo, multiplyModulo) }

func TestDigits(t *testing.T) {
	Check(t, Digits[int8], digits[int8])
	Check(t, Digits[uint16], digits[uint16])
	Check(t, Digits[int32], digits[int32])
	Check(t, Digits[uint32], digits[uint32])
	Check(t, Digits[int64], digits[int64])
}
