/* A bell. */
#ifndef SOUND_H
#define SOUND_H

void open_sound(void);
void ring_bell(void);

/* Call it after each picture. */
void play_sound(void);

#endif
