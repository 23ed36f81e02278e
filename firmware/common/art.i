; Pictures that are worked out while assembling. A shader is a macro that emits the pixel at x, y, which are measured
; from the image's centre.

TRANSPARENT     = $108080ff
ATLAS_SIZE      = 256

; An image for upload_images: its place and size in the atlas, as words, and then its pixels.
.macro image left,top,width,height,shader
        .dc.w   left,top,width,height
y = 0.5 - height / 2
.while y < height / 2
x = 0.5 - width / 2
.while x < width / 2
radius = sqrt(x * x + y * y)
        shader
x = x + 1
.end
y = y + 1
.end
.mend

.macro end_of_images
        .dc.w   0,0,0,0
.mend

; Each of the three is from 0 to 1.
.macro rgb red,green,blue
luma = 0.299 * (red) + 0.587 * (green) + 0.114 * (blue)
        .dc.b   floor(16.5 + 219 * luma),floor(128.5 + 159.77 * ((red) - luma)),floor(128.5 + 126.41 * ((blue) - luma)),0
.mend

; Black is left out.
.macro light level
.if (level) < 0.01
        .dc.s   TRANSPARENT
.else
        .dc.b   floor(16.5 + 219 * (level)),128,128,0
.endif
.mend

; Sets `name` to `value`, held between 0 and 1.
.macro unit name,value
name = value
name = (abs(name) - abs(name - 1) + 1) / 2
.mend
