; The images, and the looks that are made of them.

.macro sky
swirl = atan2(y,x) * 2 + radius / 4.5
        unit    dust,(0.5 + 0.3 * sin(swirl) + 0.2 * sin(x / 2.3 + 2 * sin(y / 3.7)) * sin(y / 2.9 + 1.3))
        unit    core,(1 - radius / 17)
        rgb     0.01 + 0.11 * dust * dust + 0.13 * core * core,0.01 + 0.03 * dust + 0.05 * core * core,0.06 + 0.15 * dust
.mend

.macro cloud
warp = 3.5 * sin(x / 7.3 + 2 * sin(y / 11)) + 2 * sin(y / 4.1 + x / 9)
        unit    body,(1 - sqrt(pow(x + warp,2) + pow(1.25 * y - warp,2)) / 34)
        light   body * (0.62 + 0.23 * sin(x / 5 + warp / 1.5) * sin(y / 6.1 - warp / 2) + 0.15 * sin((x + y) / 3.1 + warp))
.mend

.macro glow
        unit    body,(1 - radius / 15.5)
        light   body * body
.mend

; Its edge is black, not transparent, so that the filter can fade it out.
.macro corona
        unit    body,(1 - radius / 15.5)
rays = body * body * (0.85 + 0.15 * sin(7 * atan2(y,x)))
        rgb     rays,0.62 * rays,0.25 * rays * body
.mend

.macro sun
.if radius > 14
        .dc.s   TRANSPARENT
.else
        unit    limb,(1.15 - pow(radius / 14,3) + 0.06 * sin(x * 1.3) * sin(y * 1.1))
        rgb     1,0.72 + 0.27 * limb,0.25 + 0.55 * limb
.endif
.mend

; A ball of this size, lit from the left. `surface` sets red, green and blue from the latitude and longitude.
.macro ball size,surface
.if radius > size
        .dc.s   TRANSPARENT
.else
depth = sqrt(1.001 - pow(radius / size,2))
latitude = y / size
longitude = atan2(x / size,depth)
        surface
        unit    lit,(0.6 * depth - 0.8 * x / size)
        unit    edge,(size - radius + 0.5)
lit = (0.13 + 0.87 * lit) * edge
        rgb     lit * red,lit * green,lit * blue
.endif
.mend

.macro continents
        unit    land,(4 * (sin(3 * longitude + 2 * sin(4 * latitude)) * sin(4 * latitude + 1) - 0.15))
        unit    mist,(2 * sin(9 * latitude + 2 * longitude) * sin(2 * longitude + 4) - 0.9)
red = mist + (1 - mist) * (0.1 + 0.25 * land)
green = mist + (1 - mist) * (0.45 + 0.35 * land)
blue = mist + (1 - mist) * (1 - 0.75 * land)
.mend

.macro belts
belt = 0.5 + 0.5 * sin(11 * latitude + 0.7 * sin(4 * longitude))
red = 0.8 + 0.2 * belt
green = 0.48 + 0.38 * belt
blue = 0.3 + 0.38 * belt
.mend

.macro craters
red = 0.82 + 0.18 * sin(6 * longitude + 3 * latitude) * sin(7 * latitude)
green = red
blue = red
.mend

.macro ocean_world
        ball    11.8,continents
.mend

.macro gas_giant
        ball    15.8,belts
.mend

.macro rock
        ball    7.8,craters
.mend

; It points to the right.
.macro spacecraft
hull = (7.5 - x) * 0.42 - abs(y)
.if hull < -0.3 || x < -3.6 - 0.55 * abs(y)
        .dc.s   TRANSPARENT
.else
        unit    cockpit,(2.6 - sqrt(pow(x - 0.5,2) / 1.8 + y * y) * 1.2)
        unit    trim,(abs(y) - 3)
shade = (0.95 - 0.25 * (y > 0)) * (0.7 + 0.3 * (hull > 0.5))
        rgb     shade * (1 - 0.85 * cockpit),shade * (1 - 0.3 * cockpit - 0.6 * trim),shade * (1 - 0.75 * trim)
.endif
.mend

.macro flare
        unit    body,(1.4 - (sqrt(abs(x)) + sqrt(abs(y))) / 2.3)
        light   body * (radius < 7.6)
.mend

.macro gauge
level = (0.55 + 0.45 * cos(y / 1.6)) * (0.8 + x / 200)
        rgb     level,level,level
.mend

; The title's letters are neon tubes. Each of these brings `near` down to the distance from one stroke.
.macro stroke_at distance
near = (near + distance - abs(near - distance)) / 2
.mend

.macro line_stroke x0,y0,x1,y1
        unit    along,(((across - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / (pow(x1 - x0,2) + pow(y1 - y0,2)))
away = sqrt(pow(across - x0 - along * (x1 - x0),2) + pow(y - y0 - along * (y1 - y0),2))
        stroke_at away
.mend

; The right half of a circle, whose ends run back to the stem at -6.
.macro bowl_stroke x0,y0,size
.if across > x0
away = abs(sqrt(pow(across - x0,2) + pow(y - y0,2)) - size)
.else
away = sqrt(pow(abs(y - y0) - size,2) + pow((across < -6) * (across + 6),2))
.endif
        stroke_at away
.mend

.macro title
near = abs(sqrt(pow(x + 40,2) + y * y) - 10)
.if x > -34 && x < -2
across = x + 17
        line_stroke (-6),(-10),(-6),10
        bowl_stroke 0,(-4.5),5.5
        line_stroke 0,1,6,10
.endif
.if x > -12 && x < 20
across = x - 3
        line_stroke (-6),(-10),(-6),10
        bowl_stroke 0,(-5.3),4.7
        bowl_stroke 0.7,4.7,5.3
.endif
.if x > 8
across = x - 20
        line_stroke 0,(-10),0,10
        line_stroke 9,(-10),27,(-10)
        line_stroke 18,(-10),18,10
.endif
        unit    tube,(1.9 - near)
        unit    halo,(1 - near / 5.5)
halo = halo * halo
        rgb     tube + (1 - tube) * 0.15 * halo,tube + (1 - tube) * 0.7 * halo,tube + (1 - tube) * halo
.mend

; A look is what `put` needs: a place in the atlas, as words; a kind; a colour; a tint; and the shares of a blend.
.macro look place,kind,red,green,blue,background,share
        .dc.w   place >> 24,(place >> 16) & 255,(place >> 8) & 255,place & 255
        .dc.s   0,0
        .dc.s   0,kind,TRANSPARENT,fix(red,16)
        .dc.s   fix(green,16),fix(blue,16),fix(background,16),fix(share,16)
.mend

.macro picture_at name,left,top,width,height,shader
name = (left << 24) | (top << 16) | (width << 8) | height
        image   left,top,width,height,shader
.mend

        .data
        .align.s
images: picture_at SKY,0,32,48,48,sky
        picture_at CLOUD,48,32,80,64,cloud
        picture_at GLOW,0,96,32,32,glow
        picture_at CORONA,32,96,32,32,corona
        picture_at SUN,64,96,28,28,sun
        picture_at OCEAN_WORLD,96,96,24,24,ocean_world
        picture_at GAS_GIANT,0,128,32,32,gas_giant
        picture_at ROCK,32,128,16,16,rock
        picture_at SPACECRAFT,48,128,16,16,spacecraft
        picture_at FLARE,64,128,15,15,flare
        picture_at GAUGE,32,144,64,4,gauge
        picture_at NEON,0,160,112,32,title
        end_of_images

        .align.v
sky_look:       look SKY,SPRITE_BILINEAR,1,1,1,0,1
rose_nebula:    look CLOUD,SPRITE_EVERYTHING,0.95,0.2,0.6,0.95,0.8
teal_nebula:    look CLOUD,SPRITE_EVERYTHING,0.1,0.7,0.85,0.95,0.75
amber_nebula:   look CLOUD,SPRITE_EVERYTHING,1.3,0.55,0.25,0.95,0.5
corona_look:    look CORONA,SPRITE_BILINEAR_TRANSLUCENT,1,1,1,1,1
sun_look:       look SUN,SPRITE_KEYED,1,1,1,0,1
ocean_look:     look OCEAN_WORLD,SPRITE_KEYED,1,1,1,0,1
giant_look:     look GAS_GIANT,SPRITE_KEYED,1,1,1,0,1
ember_look:     look ROCK,SPRITE_KEYED_TINTED,1.3,0.55,0.35,0,1
moon_look:      look ROCK,SPRITE_KEYED_TINTED,0.8,0.85,1,0,1
probe_look:     look SPACECRAFT,SPRITE_KEYED,1,1,1,0,1
shield_look:    look GLOW,SPRITE_KEYED_TRANSLUCENT,1,1,1,1,0.6
beacon_look:    look FLARE,SPRITE_KEYED_TRANSLUCENT,1,1,1,1,1
beacon_halo:    look GLOW,SPRITE_EVERYTHING,0.2,1.2,0.5,1,1
exhaust_look:   look GLOW,SPRITE_EVERYTHING,1.4,0.8,0.35,1,1
fire_look:      look GLOW,SPRITE_EVERYTHING,1.95,0.85,0.3,1,1
sparkle_look:   look FLARE,SPRITE_EVERYTHING,0.4,1,0.7,1,1
gauge_look:     look GAUGE,SPRITE_TINTED,0.3,0.95,0.6,0,1
low_gauge_look: look GAUGE,SPRITE_TINTED,1.4,0.3,0.2,0,1
title_look:     look NEON,SPRITE_BILINEAR_TRANSLUCENT,1,1,1,1,1
